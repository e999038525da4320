import type { KeyboardEvent } from "react";

/** Has Up and Down move the focus through the element's descendants that are marked `data-stop`. */
export function stepWithArrows(event: KeyboardEvent<HTMLElement>) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.defaultPrevented || event.nativeEvent.isComposing) return;
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-stop]")];
  const next = stops[stops.findIndex((stop) => stop.contains(document.activeElement)) + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
}
