import type { LucideIcon } from "lucide-react";
import { useEffect, useLayoutEffect, useRef } from "react";
import { isTyping, strokeOf, undoesTyping } from "../lib/shortcuts";

export interface Command {
  title: string;
  icon?: LucideIcon;
  /** "mod+n", "e" or "g h". "mod" is Cmd on a Mac, else Ctrl. Plain keys work only outside text fields. */
  keys?: string;
  /** Its heading in the palette and the list of shortcuts. */
  section?: string;
  /** It has keys, but would make no sense in the palette. */
  keysOnly?: boolean;
  run: () => void;
}

type Offer = (Command | false | undefined)[];

const offers = new Set<{ current: Offer }>();

/** Puts commands in the palette, and binds their keys, for as long as the component is mounted. */
export function useCommands(commands: Offer) {
  const offer = useRef(commands);
  useLayoutEffect(() => {
    offer.current = commands;
  });
  useLayoutEffect(() => {
    offers.add(offer);
    return () => void offers.delete(offer);
  }, []);
}

export function currentCommands(): Command[] {
  return [...offers].flatMap((offer) => offer.current).filter((command) => !!command);
}

const sequenceMs = 1500;

/** Runs commands by their keys. The frame calls it once. */
export function useCommandKeys() {
  useEffect(() => {
    let last = { stroke: "", at: 0 };
    const heeded = (event: KeyboardEvent) =>
      !event.defaultPrevented &&
      !event.repeat &&
      !undoesTyping(event) &&
      !document.querySelector("dialog[open], [role=menu]") &&
      (strokeOf(event).startsWith("mod+") || !isTyping(event));
    const run = (event: KeyboardEvent, keys: string) => {
      const command = currentCommands().find((c) => c.keys === keys);
      if (!command) return false;
      event.preventDefault();
      command.run();
      return true;
    };
    // The second key of a sequence is taken before the list or grid that has the focus can act on it.
    const onSecondKey = (event: KeyboardEvent) => {
      const { stroke, at } = last;
      last = { stroke: "", at: 0 };
      if (!heeded(event) || event.timeStamp - at >= sequenceMs) return;
      if (run(event, `${stroke} ${strokeOf(event)}`)) event.stopPropagation();
    };
    const onKeyDown = (event: KeyboardEvent) => {
      if (heeded(event) && !run(event, strokeOf(event))) last = { stroke: strokeOf(event), at: event.timeStamp };
    };
    const unmounted = new AbortController();
    window.addEventListener("keydown", onSecondKey, { capture: true, signal: unmounted.signal });
    window.addEventListener("keydown", onKeyDown, { signal: unmounted.signal });
    return () => unmounted.abort();
  }, []);
}
