/** As a ref, it scrolls to its element when that gets the ref. */
export function bringIntoView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}
