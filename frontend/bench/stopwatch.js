/** Runs in the page, so that no time is Playwright's. */
export function installStopwatch() {
  const nextFrame = () => new Promise(requestAnimationFrame);
  const list = () => document.getElementById("entries");

  /** Resolves once the first frame in which the condition holds has been drawn. */
  async function drawn(holds) {
    do await nextFrame();
    while (!holds());
    await new Promise((resume) => setTimeout(resume));
    return performance.now();
  }

  function rowsInView() {
    const { top, bottom } = list().getBoundingClientRect();
    const inView = [...list().querySelectorAll(".entry")].filter((row) => {
      const edges = row.getBoundingClientRect();
      return edges.bottom > top && edges.top < bottom;
    });
    return inView.length > 5 && !inView.some((row) => row.matches(".pending"));
  }

  window.stopwatch = {
    /** Makes `lap` the time from the next key or click until the list answers it. */
    arm() {
      const armed = new AbortController();
      this.lap = new Promise((resolve) => {
        const start = async ({ timeStamp }) => {
          armed.abort();
          resolve((await drawn(() => document.querySelector(".list-pane[aria-busy=false]"))) - timeStamp);
        };
        for (const name of ["input", "click"]) addEventListener(name, start, { signal: armed.signal });
      });
    },

    async scroll(count, pixels) {
      const frames = [];
      let blank = 0;
      for (let last = await nextFrame(); frames.length < count; ) {
        if (!rowsInView()) blank++;
        list().scrollTop += pixels;
        const now = await nextFrame();
        frames.push(now - last);
        last = now;
      }
      return { frames, blank };
    },

    async jump(share) {
      const began = performance.now();
      list().scrollTop = share * list().scrollHeight;
      return (await drawn(rowsInView)) - began;
    },
  };
}
