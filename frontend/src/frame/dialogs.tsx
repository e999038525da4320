import type { ReactElement } from "react";
import { createStore } from "../lib/store";
import { Closing } from "../ui/Dialog";

const opened = createStore<ReactElement | undefined>(undefined);

/** Opens a dialog from anywhere, in place of the last one that was opened so. */
export const openDialog = (dialog: ReactElement) => opened.set(dialog);

/** It stands outside the screens, so that a draft outlasts a restart of the service. */
export function OpenedDialog() {
  const dialog = opened.use();
  // One that has opened the next must not close that.
  const close = () => opened.get() === dialog && opened.set(undefined);
  return <Closing value={close}>{dialog}</Closing>;
}
