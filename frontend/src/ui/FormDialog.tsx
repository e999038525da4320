import type { ReactNode, SyntheticEvent } from "react";
import { type Tell, useChange } from "../api/act";
import { Button } from "./Button";
import { Dialog, FormError, useClose } from "./Dialog";

export interface FormProps<Done> {
  title: string;
  /** The verb on its button. */
  action: string;
  /** A line beside the buttons. */
  note?: string;
  danger?: boolean;
  disabled?: boolean;
  /** If it fails, the dialog stays open with what was typed, and says why. */
  onSubmit: () => Promise<Done>;
  tell?: Tell<Done>;
  /** It is a step of several, and does not close when it succeeds. */
  staysOpen?: boolean;
  children: ReactNode;
}

/** Asks for a few fields, or only for confirmation, and makes one change. */
export function FormDialog<Done>(props: FormProps<Done>) {
  const onClose = useClose();
  const { title, action, note, danger, disabled, onSubmit, tell, staysOpen, children } = props;
  const change = useChange(onSubmit, tell);
  const blocked = disabled || change.isPending;
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    if (!blocked) change.mutateAsync(undefined).then(staysOpen ? undefined : onClose, () => {});
  };
  return (
    <Dialog title={title}>
      <form
        autoComplete="off"
        onSubmit={submit}
        onChange={() => change.isError && change.reset()}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(event)}
      >
        <div className="dialog-body">
          {children}
          <FormError error={change.error} />
        </div>
        <div className="dialog-actions">
          {note && <p className="soft">{note}</p>}
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} disabled={blocked}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
