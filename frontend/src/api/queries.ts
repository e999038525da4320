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

const endpointEveryMs = 5000;

export function useStatus() {
  return useQuery({
    queryKey: ["status"],
    queryFn: ({ signal }) => result(api.GET("/v1/status", { signal })),
    // An endpoint that hangs changes nothing, so the change feed would never tell of it.
    refetchInterval: ({ state: { data } }) =>
      data?.curator.endpoint && data.curator.state === "working" ? endpointEveryMs : false,
  });
}
