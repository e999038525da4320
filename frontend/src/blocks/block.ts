import type { Block } from "../api/client";
import { counted } from "../lib/format";

/** The inbox holds what no rule places, and no client can be granted it. */
export function isInbox(block: Block): boolean {
  return block.name.toLowerCase() === "inbox";
}

export function contentsOf(block: Block): string {
  const memories = counted(block.memories, "memory", "memories");
  return block.messages ? `${memories} · ${counted(block.messages, "message")}` : memories;
}
