import type { Status } from "../api/client";
import { count, size } from "../lib/format";

export interface Progress {
  label: string;
  amount?: string;
  /** From 0 to 1, if it is known. */
  share?: number;
}

/** The background work that search is waiting for, if any. */
export function progressOf({ embedder, index }: Status): Progress | undefined {
  if (embedder.state === "downloading") {
    const { done = 0, total } = embedder;
    const label = "Getting the search model";
    return total ? { label, amount: `${size(done)} of ${size(total)}`, share: done / total } : { label };
  }
  if (embedder.state === "loading") return { label: "Loading the search model" };
  if (index.loading) return { label: "Reading the vault" };
  const done = index.embedded + index.set_aside;
  // A few items are done in moments, and a bar for them would only flicker.
  if (embedder.state === "ready" && index.items - done > 20) {
    return {
      label: "Indexing by meaning",
      amount: `${count(done)} of ${count(index.items)}`,
      share: done / index.items,
    };
  }
  return undefined;
}
