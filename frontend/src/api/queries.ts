import { useQuery } from "@tanstack/react-query";
import { api, result } from "./client";

export function useBlocks(enabled = true) {
  return useQuery({
    queryKey: ["blocks"],
    queryFn: async ({ signal }) => (await result(api.GET("/v1/blocks", { signal }))).blocks,
    enabled,
  });
}

/** The frame draws no screen until the Blocks have loaded. */
export function useBlockList() {
  return useBlocks().data ?? [];
}

export function useStatus() {
  return useQuery({ queryKey: ["status"], queryFn: ({ signal }) => result(api.GET("/v1/status", { signal })) });
}
