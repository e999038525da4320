import { useMutation } from "@tanstack/react-query";
import { showOwnChange } from "./cache";
import { api, result, type Schemas } from "./client";

/** The change feed is throttled. One's own change shows at once, and has when the mutation settles. */
export function useChange<Input, Output>(change: (input: Input) => Promise<Output>) {
  return useMutation({ mutationFn: change, onSuccess: showOwnChange });
}

export function useCreateBlock() {
  return useChange((body: Schemas["CreateBlockRequest"]) => result(api.POST("/v1/blocks", { body })));
}

export function useRemember() {
  return useChange((body: Schemas["RememberRequest"]) => result(api.POST("/v1/memories", { body })));
}
