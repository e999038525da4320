import { X } from "lucide-react";
import { useEffect, useRef } from "react";
import { hintOf } from "../api/client";
import { useShortcut } from "../lib/shortcuts";
import { createStore } from "../lib/store";
import { Button, IconButton } from "./Button";
import "./Toasts.css";

export interface Toast {
  message: string;
  detail?: string;
  undo?: () => void;
  /** A next step, besides undoing. */
  offer?: { label: string; run: () => void };
}

const lifetimeMs = 15_000;

const shown = createStore<Toast | undefined>(undefined);
const undos: (() => void)[] = [];

export function toast(next: Toast) {
  if (next.undo) undos.push(next.undo);
  shown.set(next);
}

const dismiss = () => shown.set(undefined);

function undoLast() {
  dismiss();
  undos.pop()?.();
}

export function failureToast(error: Error): Toast {
  return { message: error.message, detail: hintOf(error) };
}

/** Shows the latest toast. Ctrl or Cmd with Z walks back through every undo, shown or not. */
export function Toasts() {
  const latest = shown.use();
  useShortcut("z", undoLast, { whileTyping: false });

  const region = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!latest) return;
    const timer = setInterval(() => {
      if (!region.current?.matches(":hover, :focus-within")) dismiss();
    }, lifetimeMs);
    return () => clearInterval(timer);
  }, [latest]);

  return (
    <section ref={region} className="toasts" aria-label="Notifications" aria-live="polite">
      {latest && (
        <div className="toast">
          <p>
            <strong>{latest.message}</strong> <span>{latest.detail}</span>
          </p>
          {latest.offer && <Button onClick={latest.offer.run}>{latest.offer.label}</Button>}
          {latest.undo && <Button onClick={undoLast}>Undo</Button>}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </section>
  );
}
