import { useMutation } from "@tanstack/react-query";
import { failureToast, type Toast, toast } from "../ui/Toasts";
import { showOwnChange } from "./cache";
import { holdUndo, nameOf, noteGesture, undo } from "./undo";

type Outcome = Omit<Toast, "undo">;

/** What the toast says. Without it, a change that can be undone goes by the service's name, and any other has none. */
export type Tell<Done> = Outcome | ((done: Done) => Outcome | Promise<Outcome>);

/**
 * Makes a change, reloads what is on screen and tells the outcome. `change` returns the result of its call, or a list
 * of them in order, since that is how Undo learns of them.
 */
async function perform<Done>(change: () => Promise<Done>, tell?: Tell<Done>): Promise<Done> {
  const done = await change();
  const last = noteGesture(done);
  const told = typeof tell === "function" ? tell(done) : (tell ?? nameOf(last));
  const [outcome] = await Promise.all([told, showOwnChange()]);
  if (outcome) toast({ ...outcome, undo: last ? () => undo(last) : undefined });
  return done;
}

/** For a change that has no form of its own, so that a failure is a toast too. It resolves to whether it was made. */
export function act<Done>(change: () => Promise<Done>, tell?: Tell<Done>): Promise<boolean> {
  return holdUndo(perform(change, tell)).then(
    () => true,
    (error) => {
      toast(failureToast(error));
      return false;
    },
  );
}

/** For a form, which shows a failure itself. */
export function useChange<Input, Done>(change: (input: Input) => Promise<Done>, tell?: Tell<Done>) {
  return useMutation({ mutationFn: (input: Input) => holdUndo(perform(() => change(input), tell)) });
}
