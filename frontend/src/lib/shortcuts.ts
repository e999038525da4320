import { useEffect, useEffectEvent } from "react";
import { capitalised } from "./format";

const onMac = navigator.userAgent.includes("Mac");

/** Whether Cmd is held on a Mac, or Ctrl elsewhere. */
function commandHeld(event: Pick<KeyboardEvent, "metaKey" | "ctrlKey">): boolean {
  return onMac ? event.metaKey : event.ctrlKey;
}

/** A key press as commands spell it: "mod+k", "alt+arrowleft", "?". Shift counts only where it changes no character. */
export function strokeOf(event: KeyboardEvent): string {
  const shifted = event.shiftKey && /^[a-z]/i.test(event.key);
  const otherHeld = onMac ? event.ctrlKey : event.metaKey;
  const held = [commandHeld(event) && "mod", otherHeld && "other", event.altKey && "alt", shifted && "shift"];
  return [...held.filter(Boolean), event.key.toLowerCase()].join("+");
}

export function isTyping({ target }: { target: EventTarget | null }): boolean {
  return target instanceof Element && target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
}

/** A field that has some text keeps Ctrl+Z, for its own typing. */
export function undoesTyping(event: KeyboardEvent): boolean {
  const { target } = event;
  const field = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  return strokeOf(event) === "mod+z" && field && isTyping(event) && target.value !== "";
}

const keyNames: Record<string, string> = {
  mod: onMac ? "⌘" : "Ctrl",
  alt: onMac ? "⌥" : "Alt",
  arrowup: "↑",
  arrowdown: "↓",
  arrowleft: "←",
  arrowright: "→",
  enter: "↵",
  escape: "Esc",
};

/** The caps of the keys in "mod+k" or "g h". */
export function keyCaps(keys: string): string[] {
  return keys.split(/[+ ]/).map((key) => keyNames[key] ?? capitalised(key));
}

/** Runs the action on Ctrl or Cmd with the key, in a dialog too. */
export function useShortcut(key: string, action: () => void) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (strokeOf(event) !== `mod+${key}`) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
