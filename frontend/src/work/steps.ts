// Reads the lines that package episode writes in Go.
import { excerptOf } from "../items/Highlighted";

export type StepKind = "ran" | "failed" | "started" | "declined" | "file" | "commit" | "plan";

export interface Step {
  /** A line that has lost its start, to forgetting or to an excerpt, has neither. */
  kind?: StepKind;
  verb?: string;
  /** The command, the path or the subject. */
  text: string;
  /** What a command was for, or the body of a commit's message. */
  note?: string;
  errors: string[];
}

const kinds = new Map<string, StepKind>([
  ["Ran", "ran"],
  ["Ran by the user", "ran"],
  ["Failed", "failed"],
  ["Failed for the user", "failed"],
  ["Started", "started"],
  ["Declined by the user", "declined"],
  ["Changed", "file"],
  ["Created", "file"],
  ["Removed", "file"],
  ["Committed", "commit"],
  ["Opened pull request", "commit"],
  ["To do", "plan"],
  ["Task added", "plan"],
  ["Task done", "plan"],
]);

const between = " ¦ ";
const cutMark = "[…]";
const beforeVerb = new RegExp(` (?=(?:${[...kinds.keys()].join("|")}): )`, "g");

function cut(text: string, at: string): [string, string?] {
  const i = text.indexOf(at);
  return i < 0 ? [text] : [text.slice(0, i), text.slice(i + at.length)];
}

function stepOf(line: string): Step {
  const [verb, rest] = cut(line, ": ");
  const kind = kinds.get(verb);
  if (!kind || rest === undefined) return { text: line, errors: [] };
  if (kind === "file" || kind === "plan") return { kind, verb, text: rest.replaceAll(between, "; "), errors: [] };
  const [said, errors] = kind === "failed" ? cut(rest, " → ") : [rest];
  const [text, note] = cut(said, kind === "commit" ? " — " : "  # ");
  return { kind, verb, text, note, errors: errors?.split(between) ?? [] };
}

/** An excerpt comes on one line. This parts it again at its verbs. */
export const parted = (excerpt: string) => excerpt.replace(beforeVerb, "\n");

export function stepsOf(text: string): Step[] {
  const cutShort = !text.includes("\n") && (text.startsWith(cutMark) || text.endsWith(cutMark));
  const lines = (cutShort ? parted(text) : text).split("\n");
  return lines.filter((line) => line.trim()).map((line) => stepOf(line.trim()));
}

/** A pull request's address would crowd out its title. */
export const briefCommit = (line: string) => line.replace(/^https:\S+\/(\d+) /, "Pull request #$1: ");

/** How much of a step is kept before a match that lies far into it. */
const leadLength = 30;

/** The steps for a row of a list, from the first that has a match. That keeps its start, which says what it is. */
export function stepsInLine(text: string, pattern?: RegExp): string {
  const lines = stepsOf(text).map(({ verb, text, note, errors }) =>
    [verb, text, errors.length && `→ ${errors.join("; ")}`, note && pattern?.test(note) && `(${note})`]
      .filter(Boolean)
      .join(" "),
  );
  const first = pattern ? lines.findIndex((line) => pattern.test(line)) : 0;
  const line = lines.slice(Math.max(first, 0)).join(" · ");
  const start = line.slice(0, line.lastIndexOf(" ", leadLength) + 1);
  return start + excerptOf(line.slice(start.length), pattern?.test(start) ? undefined : pattern);
}
