import type { KeyboardEvent } from "react";

/** Moves the focus through an element's descendants that are marked `data-stop`, and returns whether it could. */
export function step(within: Element | null | undefined, by: number): boolean {
  const stops = [...(within?.querySelectorAll<HTMLElement>("[data-stop]") ?? [])];
  const next = stops[stops.findIndex((stop) => stop.contains(document.activeElement)) + by];
  next?.focus();
  return next !== undefined;
}

export function stepWithArrows(event: KeyboardEvent<HTMLElement>) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by || event.defaultPrevented || event.nativeEvent.isComposing) return;
  if (step(event.currentTarget, by)) event.preventDefault();
}

/** For a search field: Down and Enter go on to the first stop below it. */
export function enterList(event: KeyboardEvent) {
  if (event.key !== "ArrowDown" && event.key !== "Enter") return;
  event.preventDefault();
  step(event.currentTarget.closest(".bar")?.parentElement, 1);
}
