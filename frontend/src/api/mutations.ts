import { useMutation } from "@tanstack/react-query";
import { showOwnChange } from "./cache";

/** The change feed is throttled. One's own change shows at once, and has when the mutation settles. */
export function useChange<Input, Output>(change: (input: Input) => Promise<Output>) {
  return useMutation({ mutationFn: change, onSuccess: showOwnChange });
}
