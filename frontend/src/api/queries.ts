import type { Status } from "./client";
import { useGet } from "./read";

export function useBlocks(enabled = true) {
  return useGet("/v1/blocks", {}, { select: (list) => list.blocks, enabled });
}

/** The frame draws no screen until the Blocks have loaded. */
export function useBlockList() {
  return useBlocks().data ?? [];
}

export const useDeletedBlocks = () => useGet("/v1/blocks", { query: { deleted: true } }).data?.blocks ?? [];

const busyEveryMs = 5000;

/** The change feed tells neither of vectors nor of an endpoint that hangs. */
function isBusy({ curator, embedder, index }: Status) {
  const embedding = embedder.state === "ready" && index.embedded + index.set_aside < index.items;
  return index.loading || embedding || (curator.endpoint && curator.state === "working");
}

export function useStatus() {
  return useGet(
    "/v1/status",
    {},
    { refetchInterval: ({ state: { data } }) => (data && isBusy(data) ? busyEveryMs : false) },
  );
}
