import type { Schemas } from "../api/client";
import { counted } from "../lib/format";

export type Aim = Schemas["EraseRequest"];
export type Receipt = Schemas["Receipt"];

export const kindTitles: Record<Receipt["kind"], string> = {
  memory: "A memory",
  message: "A message",
  conversation: "A conversation",
  source: "A source",
  block: "A Block",
  person: "A person",
  phrase: "A phrase",
  member: "What another member erased",
};

/** As in "2 memories, words in 1 message". Empty if there is nothing. */
export function amountErased(erased: Receipt["erased"]): string {
  const whole = (n: number, one: string, many?: string) => n > 0 && counted(n, one, many);
  const cut = (n: number, one: string, many?: string) => n > 0 && `words in ${counted(n, one, many)}`;
  return [
    whole(erased.blocks, "Block"),
    whole(erased.memories, "memory", "memories"),
    cut(erased.memories_cut, "memory", "memories"),
    whole(erased.conversations, "conversation"),
    whole(erased.messages, "message"),
    cut(erased.messages_cut, "message"),
    whole(erased.summaries, "summary", "summaries"),
    whole(erased.entities, "entity", "entities"),
    cut(erased.other, "other record"),
  ]
    .filter(Boolean)
    .join(", ");
}
