import { useQuery } from "@tanstack/react-query";
import { act } from "../api/act";
import { cache, keyOf } from "../api/cache";
import { api, result, type Schemas } from "../api/client";
import { useBlockList } from "../api/queries";
import { reading } from "../api/read";
import { isInbox } from "../blocks/block";
import { count, counted } from "../lib/format";

export type Entry = Schemas["InboxEntry"];
type Sorted = Schemas["Sorted"];

interface Listing {
  /** The latest first. */
  entries: Entry[];
  /** What it was made from, and when. */
  basis: string;
  time: number;
}

const listingLastsMs = 30_000;

/** A listing reads the start of every conversation, so it is kept through changes, such as indexing, that leave the inbox alone. */
async function listInbox(signal: AbortSignal): Promise<Listing> {
  const { blocks } = await result(api.GET("/v1/blocks", { signal }));
  const { rules } = await result(api.GET("/v1/rules", { signal }));
  const basis = JSON.stringify([
    rules,
    blocks.map((block) => (isInbox(block) ? block : [block.name, block.description])),
  ]);
  const last = cache.getQueryData<Listing>(keyOf("/v1/inbox"));
  if (last?.basis === basis && Date.now() - last.time < listingLastsMs) return last;
  const { entries } = await result(api.GET("/v1/inbox", { signal }));
  entries.sort((a, b) => Date.parse(b.time ?? "0") - Date.parse(a.time ?? "0"));
  return { entries, basis, time: Date.now() };
}

export function useInbox(enabled = true) {
  return useQuery({ ...reading("/v1/inbox", [], listInbox), select: (listing) => listing.entries, enabled });
}

/** Above this, listing the inbox at every change would cost more than an exact count is worth. */
const countedExactly = 200;

export function useInboxCount() {
  const block = useBlockList().find(isInbox);
  // Notes wait by the file, which only the list tells.
  const exact = Boolean(block?.memories && block.conversations + block.memories <= countedExactly);
  const entries = useInbox(exact).data;
  return exact ? entries?.length : block && block.conversations + Math.min(block.memories, 1);
}

export const movedCount = (sorted: Sorted) => Object.values(sorted.blocks).reduce((sum, n) => sum + n, 0);

function describe(all: Sorted[]) {
  const blocks = all.flatMap((sorted) => Object.entries(sorted.blocks)).map(([block, n]) => `${count(n)} to ${block}`);
  const refused = all.reduce((sum, sorted) => sum + sorted.refused, 0);
  return {
    message: blocks.length ? `Moved ${blocks.join(", ")}` : "Nothing was moved",
    detail: refused
      ? `${counted(refused, "stays", "stay")} here, because that Block refuses personal data.`
      : undefined,
  };
}

/** Each move changes the suggestions for the rest, so the Blocks are named: entries go where the screen said. */
async function sort(entries: Entry[], block?: string) {
  const all: Sorted[] = [];
  const destination = (entry: Entry) => block ?? entry.suggested;
  for (const to of new Set(entries.map(destination))) {
    const ids = entries.filter((entry) => destination(entry) === to).map((entry) => entry.id);
    all.push(await result(api.POST("/v1/inbox/sort", { body: { ids, block: to } })));
  }
  return all;
}

/** Moves entries to a Block or, without one, each to its suggestion. */
export const sortEntries = (entries: Entry[], block?: string) => act(() => sort(entries, block), describe);
