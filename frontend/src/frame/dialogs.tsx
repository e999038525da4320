import type { ReactNode } from "react";
import { createStore } from "../lib/store";

type Draw = (close: () => void) => ReactNode;

const opened = createStore<Draw | undefined>(undefined);

/** Opens a dialog from anywhere, in place of the last one that was opened so. */
export const openDialog = (draw: Draw) => opened.set(draw);

/** It stands outside the screens, so that a draft outlasts a restart of the service. */
export function OpenedDialog() {
  const draw = opened.use();
  return draw?.(() => opened.get() === draw && opened.set(undefined));
}
