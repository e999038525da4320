import { failureToast, type Toast, toast } from "../ui/Toasts";
import { showOwnChange } from "./cache";

interface Outcome extends Omit<Toast, "undo"> {
  undo?: () => Promise<unknown>;
}

/**
 * Makes a change that has no form of its own: reloads what is on screen, then shows the outcome or the failure as a
 * toast. It resolves to whether the change was made.
 */
export async function act<Done>(change: () => Promise<Done>, tell?: (done: Done) => Outcome): Promise<boolean> {
  try {
    const done = await change();
    await showOwnChange();
    if (tell) {
      const { undo, ...said } = tell(done);
      toast({ ...said, undo: undo && (() => act(undo, () => ({ message: "Undone" }))) });
    }
    return true;
  } catch (error) {
    toast(failureToast(error instanceof Error ? error : new Error(String(error))));
    return false;
  }
}
