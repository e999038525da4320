import { Code } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { count, fullDate } from "../lib/format";
import { IconButton } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Meter } from "../ui/Marks";
import { sectionsOf } from "./sections";

/** What the tool's model would read: laid out for a person, or to the letter. */
export function Context({ found }: { found: Schemas["Recalled"] }) {
  const { budget, context } = found;
  const [exact, setExact] = useState(false);
  return (
    <div className="preview-pane preview-context">
      <div className="preview-pane-head">
        <h2 className="grow">Context</h2>
        {budget && (
          <>
            <span className="soft numeric truncated">
              {count(found.tokens)} of {count(budget)} tokens
            </span>
            <Meter label="Tokens used" value={found.tokens} max={budget} />
          </>
        )}
        <IconButton icon={Code} label="Show the exact text" aria-pressed={exact} onClick={() => setExact(!exact)} />
        <CopyButton text={context} label="Copy the context" />
      </div>
      <section className="preview-scroll selectable" aria-label="Context" tabIndex={0}>
        {!context && <p className="preview-hint soft">Nothing would be sent.</p>}
        {exact ? <pre>{context}</pre> : <Sections context={context} />}
      </section>
      <p className="preview-foot soft truncated">Read from {found.blocks.join(", ")}</p>
    </div>
  );
}

const meanings: Record<string, string> = {
  Core: "given every time",
  Recalled: "found for this question",
};

function Sections({ context }: { context: string }) {
  return sectionsOf(context).map(({ heading, lines }, i) => (
    <div key={i} className="context-section">
      {heading && (
        <h3>
          {heading} <span className="soft">{meanings[heading]}</span>
        </h3>
      )}
      <ul className="card" hidden={!lines.length}>
        {lines.map(({ text, day, notes, linked }, i) => (
          <li key={i} className={linked ? "linked" : undefined}>
            <bdi>{text}</bdi>{" "}
            <span className="soft">{[...notes, day && fullDate(`${day}T12:00`)].filter(Boolean).join(" · ")}</span>
          </li>
        ))}
      </ul>
    </div>
  ));
}
