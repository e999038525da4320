// Playwright waits for the element that it acts on, but not for what the last step set going: a dialog that closes once
// its change is saved, or a list that reloads. So every step of a test first waits here until the page is at rest.

/** Runs in the page, before its own scripts. It counts the requests under way, but for the poll that waits for a change. */
function watchRequests() {
  let [open, polls] = [0, 0];
  const send = window.fetch;
  window.fetch = async (...request) => {
    // The first poll is answered at once, and nothing is drawn before it.
    if (String(request[0].url).includes("/v1/changes?") && polls++ > 0) return send(...request);
    open++;
    try {
      const response = await send(...request);
      await response.clone().arrayBuffer();
      return response;
    } finally {
      open--;
    }
  };
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  window.atRest = async () => {
    // An answer is drawn a task or two after it comes, and what is drawn may ask for more.
    for (let quiet = 0; quiet < 2; quiet = open ? 0 : quiet + 1) await drawn();
  };
}

const hurried = new WeakSet();

export async function settle(page) {
  if (hurried.has(page) || page.isClosed()) return;
  try {
    await page.evaluate(() => window.atRest?.());
  } catch (error) {
    // The page loads itself afresh when the vault locks.
    if (!/context was destroyed/.test(error.message)) throw error;
    await page.waitForLoadState();
    await settle(page);
  }
}

/** Takes steps without waiting, for a test of what happens while a request is under way. */
export async function hurriedly(page, steps) {
  await settle(page);
  hurried.add(page);
  try {
    await steps();
  } finally {
    hurried.delete(page);
  }
}

/** Has each of an object's named methods wait for the page that pageOf gives for that object. */
export function settleBefore(object, methods, pageOf) {
  for (const name of methods) {
    const step = object[name];
    object[name] = async function (...args) {
      await settle(pageOf(this));
      return step.apply(this, args);
    };
  }
}

const acts = ["click", "dblclick", "fill", "press", "focus", "check", "uncheck", "selectOption"];
const looks = [
  "waitFor",
  "count",
  "innerText",
  "allInnerTexts",
  "allTextContents",
  "inputValue",
  "getAttribute",
  "isDisabled",
  "boundingBox",
];
let locatorsSettle = false;

export async function settleSteps(page) {
  await page.addInitScript(watchRequests);
  settleBefore(page.keyboard, ["press", "type", "insertText"], () => page);
  settleBefore(page, ["content", "goBack", "reload"], () => page);
  if (locatorsSettle) return;
  settleBefore(Object.getPrototypeOf(page.locator("body")), [...acts, ...looks], (locator) => locator.page());
  locatorsSettle = true;
}
