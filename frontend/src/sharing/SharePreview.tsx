import type { Schemas } from "../api/client";
import { keepLastAnswer, useGet } from "../api/read";
import { stateName } from "../items/item";
import { count, counted } from "../lib/format";
import { FormError } from "../ui/Dialog";
import { Badge } from "../ui/Marks";

const listed = 200;

export function useSharePreview(ref: string, query: { all?: boolean; member?: string } = {}) {
  const params = { path: { ref }, query: { ...query, limit: listed } };
  return useGet("/v1/shares/{ref}/preview", params, keepLastAnswer);
}

/** What other members get of a Block, and what they do not. */
export function SharePreview({ query, who }: { query: ReturnType<typeof useSharePreview>; who: string }) {
  const { data: preview, error } = query;
  if (error || !preview) return <FormError error={error} />;
  const more = preview.shared - preview.memories.length;
  return (
    <div className="stack">
      <p role="status">
        <strong>{`${who} ${counted(preview.shared, "memory", "memories")}.`}</strong>
        {preview.org > 0 && ` On a hub, everyone gets ${count(preview.org)} of them.`}
        {` Not shared: ${counted(preview.withheld, "memory", "memories")} and ${counted(preview.messages, "message")}.`}
      </p>
      {preview.shared > 0 && (
        <ul className="card share-preview" aria-label="What they get" tabIndex={0}>
          {preview.memories.map((memory) => (
            <Previewed key={memory.id} memory={memory} />
          ))}
          {more > 0 && <li className="soft">And {count(more)} more.</li>}
        </ul>
      )}
    </div>
  );
}

function Previewed({ memory }: { memory: Schemas["PreviewedMemory"] }) {
  const { text, state, audience, tags = [], earlier = [] } = memory;
  const labels = Object.entries({ ...memory.scope, ...memory.metadata }).map(([name, value]) => `${name}: ${value}`);
  const extras = [...tags, ...labels, ...earlier.map((wording) => `Earlier: ${wording}`)];
  return (
    <li>
      <div className="grow">
        <p dir="auto">{text}</p>
        {extras.length > 0 && <p className="soft">{extras.join(" · ")}</p>}
      </div>
      {state !== "current" && <Badge>{stateName(state)}</Badge>}
      {audience && <Badge>Only {audience.join(", ")}</Badge>}
    </li>
  );
}
