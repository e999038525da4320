import {
  AtSign,
  Calendar,
  CircleCheck,
  Heart,
  Link,
  ListOrdered,
  type LucideIcon,
  MessageSquare,
  Signpost,
  StickyNote,
} from "lucide-react";
import type { Schemas } from "../api/client";
import { capitalised } from "../lib/format";

/** A row of the list: a memory or a message, from a listing or a search. */
export interface Item
  extends Pick<Schemas["Result"], "id" | "kind" | "block" | "text" | "time" | "type" | "role" | "speaker"> {
  source?: Schemas["Result"]["source"];
  tags?: string[];
  core?: boolean;
  /** The AI tool that stored it. */
  client?: string;
}

export function itemOf({ id, block, text, type, tags, core, created_at, origin }: Schemas["MemoryInfo"]): Item {
  return { kind: "memory", id, block, text, type, tags, core, time: created_at, client: clientOf(origin.actor) };
}

export function clientOf(actor: string): string | undefined {
  return actor.match(/^client:(.+)/)?.[1];
}

const typeIcons: Record<string, LucideIcon> = {
  fact: StickyNote,
  preference: Heart,
  decision: Signpost,
  task: CircleCheck,
  procedure: ListOrdered,
  event: Calendar,
  entity: AtSign,
  relation: Link,
};

export const memoryTypes = Object.keys(typeIcons);

export function iconOf(item: Item): LucideIcon {
  return item.kind === "message" ? MessageSquare : (typeIcons[item.type ?? ""] ?? StickyNote);
}

export function labelOf(item: Item): string {
  return capitalised(item.type ?? item.kind);
}

export function speakerOf(item: Item): string {
  return item.speaker ?? (item.role === "assistant" ? "Assistant" : "You");
}
