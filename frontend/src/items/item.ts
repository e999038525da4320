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
  SquareTerminal,
  StickyNote,
} from "lucide-react";
import type { Schemas } from "../api/client";
import { href } from "../frame/router";
import { capitalised } from "../lib/format";
import { stepsInLine } from "../work/steps";
import { excerptOf } from "./Highlighted";

/** A row of a list: a memory or a message. The steps of an episode are a message, marked as work. */
export type Entry = Schemas["Entry"];

interface Kinded {
  kind?: string;
  type?: string;
  work?: boolean;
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

export const typeOptions = Object.keys(typeIcons).map((type): [string, string] => [type, capitalised(type)]);

export function iconOf(item: Kinded): LucideIcon {
  if (item.work) return SquareTerminal;
  return item.kind === "message" ? MessageSquare : (typeIcons[item.type ?? ""] ?? StickyNote);
}

export function labelOf(item: Kinded): string {
  return item.work ? "Work" : capitalised(item.type ?? item.kind ?? "");
}

export const stateName = (state: string) => (state === "superseded" ? "Replaced" : capitalised(state));

/** As much of it as a row can show, from just before its first match. */
export function glanceAt({ text, work }: Pick<Entry, "text" | "work">, pattern?: RegExp): string {
  return (work ? stepsInLine : excerptOf)(text, pattern);
}

/** A result's Block and project. A project's own Block often has its name. */
export function placesOf({ block, project }: Schemas["Result"]): string[] {
  return project && project !== block ? [block, project] : [block];
}

export function speakerOf(item: Pick<Entry, "speaker" | "role">): string {
  return item.speaker ?? (item.role === "assistant" ? "Assistant" : "You");
}

export function redactionNote(redacted: string[] | undefined): string | undefined {
  return redacted?.length ? `Removed before saving: ${redacted.join(", ").replace(/[-_]/g, " ")}.` : undefined;
}
