import { diffWordsWithSpace } from "diff";
import { useMemo } from "react";
import "./Diff.css";

/** Past this many changed words, comparing would hold up the window, and the texts count as wholly different. */
const maxEditLength = 400;
const contextLength = 120;

function partsOf(before: string, after: string) {
  const whole = [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return diffWordsWithSpace(before, after, { maxEditLength }) ?? whole;
}

const shortened = (text: string) =>
  text.length > 3 * contextLength ? `${text.slice(0, contextLength)} … ${text.slice(-contextLength)}` : text;

/** One text, with what was taken out of it and put in. */
export function Diff({ before, after }: { before: string; after: string }) {
  const parts = useMemo(() => partsOf(before, after), [before, after]);
  return (
    <p className="diff selectable" dir="auto">
      {parts.map(({ value, added, removed }, i) =>
        added ? <ins key={i}>{value}</ins> : removed ? <del key={i}>{value}</del> : shortened(value),
      )}
    </p>
  );
}

/** A text, marked where it differs from another that stands beside it. */
export function Contrasted({ text, other }: { text: string; other: string }) {
  const parts = useMemo(() => partsOf(other, text).filter((part) => !part.removed), [text, other]);
  const differing = parts.reduce((sum, part) => sum + (part.added ? part.value.length : 0), 0);
  // Marking most of a sentence would point at nothing.
  if (differing > 0.6 * text.length) return text;
  return parts.map(({ value, added }, i) => (added ? <mark key={i}>{value}</mark> : value));
}
