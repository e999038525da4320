import { X } from "lucide-react";
import { createContext, type ReactNode, useContext, useId, useLayoutEffect, useRef } from "react";
import { hintOf } from "../api/client";
import { Button, IconButton } from "./Button";
import "./Dialog.css";

/** Whoever shows a dialog gives it the way to close. */
export const Closing = createContext(() => {});

export const useClose = () => useContext(Closing);

/** Keeps a dialog element open, as a modal, for as long as it is mounted. Its first field gets the focus. */
export function useModal() {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    const field = dialog?.querySelector<HTMLElement>("input, textarea");
    (field ?? dialog)?.focus();
    if (field instanceof HTMLTextAreaElement) field.selectionStart = field.value.length;
    // Closing it before it is removed gives the focus back to where it was.
    return () => dialog?.close();
  }, []);
  return ref;
}

interface Props {
  title: string;
  wide?: boolean;
  children: ReactNode;
}

export function Dialog({ title, wide, children }: Props) {
  const onClose = useClose();
  const titleId = useId();
  return (
    <dialog
      ref={useModal()}
      className={wide ? "dialog wide" : "dialog"}
      tabIndex={-1}
      aria-labelledby={titleId}
      onCancel={onClose}
    >
      <div className="dialog-title">
        <h2 id={titleId}>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

/** A dialog that only tells. */
export function Notice({ children, ...dialog }: Props) {
  const onClose = useClose();
  return (
    <Dialog {...dialog}>
      <div className="dialog-body">{children}</div>
      <div className="dialog-actions">
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

export function FormError({ error }: { error: Error | null }) {
  return (
    error && (
      <p className="form-error" role="alert">
        {error.message} {hintOf(error)}
      </p>
    )
  );
}
