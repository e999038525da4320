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
import { href } from "../frame/router";
import { capitalised } from "../lib/format";

/** A row of a list: a memory or a message. */
export type Entry = Schemas["Entry"];

interface Kinded {
  kind?: string;
  type?: string;
}

/** The screen that shows it whole. */
export function addressOf({ id, conversation }: Pick<Entry, "id" | "conversation">): string {
  return conversation ? href("conversations", conversation, { message: id }) : href("memories", id);
}

export function clientOf(actor: string): string | undefined {
  return actor.match(/^client:(.+)/)?.[1];
}

export function memberOf(actor: string): string | undefined {
  return actor.match(/^member:(.+)/)?.[1];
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

export function iconOf(item: Kinded): LucideIcon {
  return item.kind === "message" ? MessageSquare : (typeIcons[item.type ?? ""] ?? StickyNote);
}

export function labelOf(item: Kinded): string {
  return capitalised(item.type ?? item.kind ?? "");
}

export function speakerOf(item: Pick<Entry, "speaker" | "role">): string {
  return item.speaker ?? (item.role === "assistant" ? "Assistant" : "You");
}

export function redactionNote(redacted: string[] | undefined): string | undefined {
  return redacted?.length ? `Removed before saving: ${redacted.join(", ").replace(/[-_]/g, " ")}.` : undefined;
}
