import { X } from "lucide-react";
import { useEffect, useRef } from "react";
import { hintOf } from "../api/client";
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

export const toast = (next: Toast) => shown.set(next);

const dismiss = () => shown.set(undefined);

export function failureToast(error: unknown): Toast {
  return error instanceof Error ? { message: error.message, detail: hintOf(error) } : { message: String(error) };
}

/** Shows the latest toast. */
export function Toasts() {
  const latest = shown.use();
  const undo = () => {
    dismiss();
    latest?.undo?.();
  };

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
          {latest.undo && <Button onClick={undo}>Undo</Button>}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </section>
  );
}
