import { useGet } from "./read";

export function useBlocks(enabled = true) {
  return useGet("/v1/blocks", {}, { select: (list) => list.blocks, enabled });
}

/** The frame draws no screen until the Blocks have loaded. */
export function useBlockList() {
  return useBlocks().data ?? [];
}

export const useDeletedBlocks = () => useGet("/v1/blocks", { query: { deleted: true } }).data?.blocks ?? [];

const endpointEveryMs = 5000;

export function useStatus() {
  return useGet(
    "/v1/status",
    {},
    {
      // An endpoint that hangs changes nothing, so the change feed would never tell of it.
      refetchInterval: ({ state: { data } }) =>
        data?.curator.endpoint && data.curator.state === "working" ? endpointEveryMs : false,
    },
  );
}
