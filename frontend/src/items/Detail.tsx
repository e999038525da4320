import { EyeOff } from "lucide-react";
import { useState } from "react";
import { useMemory } from "../api/queries";
import { counted, fullTime } from "../lib/format";
import { CopyButton } from "../ui/CopyButton";
import { Highlighted } from "./Highlighted";
import { clientOf, type Item, iconOf, labelOf, speakerOf } from "./item";
import "./Detail.css";

/** A message can run to megabytes, which would stall the window as the selection passed over it. */
const previewLength = 4000;

export function Detail({ item, pattern, onForget }: { item: Item; pattern?: RegExp; onForget: (item: Item) => void }) {
  const [expandedId, expand] = useState<string>();
  const clipped = item.text.length > previewLength && expandedId !== item.id;
  const Icon = iconOf(item);

  return (
    <section className="detail" aria-label="Details">
      <div className="detail-bar">
        <Icon />
        <h2>{labelOf(item)}</h2>
        <CopyButton text={item.text} label="Copy the text" />
        <button type="button" className="button" onClick={() => onForget(item)}>
          <EyeOff />
          Forget
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within reach of the keyboard */}
      <div key={item.id} className="detail-body selectable" tabIndex={0}>
        <p className="detail-text" dir="auto">
          <Highlighted text={clipped ? `${item.text.slice(0, previewLength)}…` : item.text} pattern={pattern} />
        </p>
        {clipped && (
          <button type="button" className="button" onClick={() => expand(item.id)}>
            Show all
          </button>
        )}
        <dl className="facts">
          <Fact name="Block" value={item.block} />
          {item.kind === "memory" ? <MemoryFacts id={item.id} /> : <MessageFacts item={item} />}
        </dl>
      </div>
    </section>
  );
}

function MemoryFacts({ id }: { id: string }) {
  const { data: memory, error } = useMemory(id);
  if (!memory) return <Fact name="Error" value={error?.message} />;
  const { actor, source } = memory.origin;
  return (
    <>
      <Fact name="Added" value={fullTime(memory.created_at)} />
      <Fact name="Added by" value={clientOf(actor) ?? actorNames[actor] ?? actor} />
      <Fact name="Source" value={source} />
      <Fact name="Tags" value={memory.tags?.join(", ")} />
      <Fact name="Core" value={memory.core ? "In every context" : undefined} />
      <Fact name="Expires" value={memory.expires_at && fullTime(memory.expires_at)} />
      <Fact name="Recalled" value={["Not yet", "Once"][memory.uses] ?? counted(memory.uses, "time")} />
    </>
  );
}

const actorNames: Record<string, string> = { owner: "You", curator: "The curator" };

function MessageFacts({ item }: { item: Item }) {
  return (
    <>
      <Fact name="Said" value={fullTime(item.time)} />
      <Fact name="Said by" value={speakerOf(item)} />
      <Fact name="Conversation" value={item.source?.conversation} />
    </>
  );
}

function Fact({ name, value }: { name: string; value?: string }) {
  return (
    value && (
      <>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </>
    )
  );
}
