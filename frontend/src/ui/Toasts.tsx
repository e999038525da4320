import { X } from "lucide-react";
import { createContext, type ReactNode, useCallback, useContext, useEffect, useRef, useState } from "react";
import { hintOf } from "../api/client";
import { useShortcut } from "../lib/shortcuts";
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

const ToastContext = createContext<(toast: Toast) => void>(() => {
  throw new Error("useToast needs a ToastProvider");
});

export const useToast = () => useContext(ToastContext);

export function failureToast(error: Error): Toast {
  return { message: error.message, detail: hintOf(error) };
}

/** Shows the latest toast. Ctrl or Cmd with Z walks back through every undo, shown or not. */
export function ToastProvider({ children }: { children: ReactNode }) {
  const [toast, setToast] = useState<Toast>();
  const undos = useRef<(() => void)[]>([]);
  const show = useCallback((next: Toast) => {
    if (next.undo) undos.current.push(next.undo);
    setToast(next);
  }, []);
  const undoLast = () => {
    setToast(undefined);
    undos.current.pop()?.();
  };
  useShortcut("z", undoLast, { whileTyping: false });

  const region = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!toast) return;
    const timer = setInterval(() => {
      if (!region.current?.matches(":hover, :focus-within")) setToast(undefined);
    }, lifetimeMs);
    return () => clearInterval(timer);
  }, [toast]);

  return (
    <ToastContext value={show}>
      {children}
      <section ref={region} className="toasts" aria-label="Notifications" aria-live="polite">
        {toast && (
          <div className="toast">
            <p>
              <strong>{toast.message}</strong> <span>{toast.detail}</span>
            </p>
            {toast.offer && <Button onClick={toast.offer.run}>{toast.offer.label}</Button>}
            {toast.undo && <Button onClick={undoLast}>Undo</Button>}
            <IconButton icon={X} label="Dismiss" onClick={() => setToast(undefined)} />
          </div>
        )}
      </section>
    </ToastContext>
  );
}
