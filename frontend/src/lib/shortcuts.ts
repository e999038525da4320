import { useEffect, useEffectEvent } from "react";

const onMac = navigator.userAgent.includes("Mac");

/** Whether Cmd is held on a Mac, or Ctrl elsewhere. */
function commandHeld(event: Pick<KeyboardEvent, "metaKey" | "ctrlKey">): boolean {
  return onMac ? event.metaKey : event.ctrlKey;
}

export function shortcutLabel(key: string): string {
  return onMac ? `⌘${key}` : `Ctrl ${key}`;
}

interface Reach {
  inDialogs?: boolean;
  /** False leaves the keys to a text field that has the focus and some text. */
  whileTyping?: boolean;
}

/** Runs the action on Ctrl or Cmd with the key. */
export function useShortcut(key: string, action: () => void, { inDialogs = false, whileTyping = true }: Reach = {}) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!commandHeld(event) || event.altKey || event.shiftKey || event.key.toLowerCase() !== key) return;
    if (!inDialogs && document.querySelector("dialog[open]")) return;
    if (!whileTyping && event.target instanceof HTMLInputElement && event.target.value) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
