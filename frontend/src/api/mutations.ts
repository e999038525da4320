import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api, result, type Schemas } from "./client";

/** The change feed is throttled. One's own change shows at once, and has when the mutation settles. */
export function useChange<Input, Output>(change: (input: Input) => Promise<Output>) {
  const queries = useQueryClient();
  return useMutation({ mutationFn: change, onSuccess: () => queries.invalidateQueries() });
}

export function useCreateBlock() {
  return useChange((body: Schemas["CreateBlockRequest"]) => result(api.POST("/v1/blocks", { body })));
}

export function useRemember() {
  return useChange((body: Schemas["RememberRequest"]) => result(api.POST("/v1/memories", { body })));
}
