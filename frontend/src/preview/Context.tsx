import type { Schemas } from "../api/client";
import { count } from "../lib/format";
import { CopyButton } from "../ui/CopyButton";
import { Meter } from "../ui/Marks";

/** The text that the tool's model would read, to the letter. */
export function Context({ found }: { found: Schemas["Recalled"] }) {
  const { budget } = found;
  return (
    <div className="preview-pane preview-context">
      <div className="preview-pane-head">
        <h2 className="grow">Context</h2>
        {budget && (
          <>
            <span className="soft numeric">
              {count(found.tokens)} of {count(budget)} tokens
            </span>
            <Meter label="Tokens used" value={found.tokens} max={budget} />
          </>
        )}
        <CopyButton text={found.context} label="Copy the context" />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard */}
      <section className="preview-scroll" aria-label="Context" tabIndex={0}>
        {found.context ? (
          <pre className="selectable">
            {found.context.match(/[^\n]*\n|[^\n]+/g)?.map((line, i) => (
              <span key={i} className={/^\s*-/.test(line) ? "preview-line item" : "preview-line frame"}>
                {line}
              </span>
            ))}
          </pre>
        ) : (
          <p className="preview-hint soft">Nothing would be sent.</p>
        )}
      </section>
      <p className="preview-foot soft truncated">Read from {found.blocks.join(", ")}</p>
    </div>
  );
}
