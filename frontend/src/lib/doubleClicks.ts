/**
 * Drops the second half of a double click on a control. The first has often put something else in its place by then,
 * such as the next memory's Forget. A control that is meant to be pressed quickly says so with data-repeats.
 */
export function ignoreDoubleClicks() {
  const onClick = (event: MouseEvent) => {
    if (event.detail < 2 || !(event.target instanceof Element)) return;
    if (!event.target.closest("button, a") || event.target.closest("[data-repeats]")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  window.addEventListener("click", onClick, { capture: true });
}
