import type { LucideIcon } from "lucide-react";
import { useEffect, useLayoutEffect, useRef } from "react";
import { isTyping, strokeOf } from "../lib/shortcuts";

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
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.defaultPrevented || event.repeat || document.querySelector("dialog[open], [role=menu]")) return;
      const stroke = strokeOf(event);
      if (!stroke.startsWith("mod+") && isTyping(event)) return;
      const sequence = event.timeStamp - last.at < sequenceMs ? `${last.stroke} ${stroke}` : stroke;
      const commands = currentCommands();
      const command = commands.find((c) => c.keys === sequence) ?? commands.find((c) => c.keys === stroke);
      last = { stroke: command ? "" : stroke, at: event.timeStamp };
      if (!command) return;
      event.preventDefault();
      command.run();
    };
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
