import { ThumbsDown, ThumbsUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { act } from "../api/act";
import { api, at, result, type Schemas } from "../api/client";
import { href } from "../frame/router";
import { Highlighted } from "../items/Highlighted";
import { stateName } from "../items/item";
import { useActorName } from "../items/useActorName";
import { capitalised, counted, fullDate, fullTime } from "../lib/format";
import { useAgenda } from "../review/queries";
import { Button, IconButton } from "../ui/Button";
import { Badge, Caution, Meter } from "../ui/Marks";
import { Links } from "./Links";
import { Part } from "./Part";
import type { Memory } from "./queries";
import { Readers } from "./Readers";
import { Versions } from "./Versions";
import { Why } from "./Why";
import "./memory.css";

/** A memory can run to hundreds of kilobytes, which would stall the window as the cursor passed over it. */
const previewLength = 1500;

export function Statement({ text, tags, pattern }: { text: string; tags?: string[]; pattern?: RegExp }) {
  const [whole, setWhole] = useState(false);
  const clipped = !whole && text.length > previewLength;
  return (
    <div className="stack">
      <p className={text.length > 400 ? "statement long selectable" : "statement selectable"} dir="auto">
        <Highlighted text={clipped ? `${text.slice(0, previewLength)}…` : text} pattern={pattern} />
      </p>
      {(clipped || tags) && (
        <div className="inline wrap statement-tags">
          {clipped && (
            <Button size="small" onClick={() => setWhole(true)}>
              Show all
            </Button>
          )}
          {tags?.map((tag) => (
            <Badge key={tag}>#{tag}</Badge>
          ))}
        </div>
      )}
    </div>
  );
}

export function Standing({ of: { state, core } }: { of: { state: string; core?: boolean } }) {
  if (state !== "current") return <Badge tone="warning">{stateName(state)}</Badge>;
  return (
    core && (
      <Badge tone="accent" title="Tools are given it every time">
        Core
      </Badge>
    )
  );
}

/** How it came to be as it is. */
export function MemoryStory({ why }: { why: Schemas["Explanation"] }) {
  const { id } = why.memory;
  const disputed = useAgenda().data?.conflicts.some(({ earlier, later }) => earlier.id === id || later.id === id);
  return (
    <>
      {disputed && (
        <Caution>
          <p>
            Another memory may disagree with this one.{" "}
            <a className="link" href={href("review")}>
              Review them
            </a>
          </p>
        </Caution>
      )}
      <Why why={why} />
      <Versions memory={why.memory} />
      <Links memory={why.memory} />
    </>
  );
}

/** How it stands now. */
export function MemoryAside({ memory }: { memory: Memory }) {
  const actorName = useActorName();
  const since = fullDate(memory.valid_from);
  const labels = Object.entries({ ...memory.scope, ...memory.metadata });
  return (
    <>
      <Part title="Properties">
        <dl className="facts">
          <Fact name="Block">
            <a className="link" href={href("blocks", memory.block_id)}>
              {memory.block}
            </a>
          </Fact>
          <Fact name="Added by">{actorName(memory.origin.actor)}</Fact>
          <Fact name={memory.valid_to ? "Was true" : "True since"}>
            {memory.valid_to ? `${since} to ${fullDate(memory.valid_to)}` : since}
          </Fact>
          <Fact name="Expires">{memory.expires_at && fullTime(memory.expires_at)}</Fact>
          <Fact name="Label">{memory.label}</Fact>
          <Fact name="Confidence">{`${Math.round(100 * memory.confidence)}%`}</Fact>
          <Fact name="Strength">
            <Strength memory={memory} />
          </Fact>
          <Fact name="Recalled">{["Not yet", "Once"][memory.uses] ?? counted(memory.uses, "time")}</Fact>
          {labels.map(([name, value]) => (
            <Fact key={name} name={capitalised(name)}>
              {value?.split(/(?=\/)/).flatMap((part, i) => [<wbr key={i} />, part])}
            </Fact>
          ))}
        </dl>
      </Part>
      <Readers memory={memory} />
    </>
  );
}

function Strength({ memory }: { memory: Memory }) {
  const tell = (useful: boolean) => () =>
    act(() => result(api.POST("/v1/memories/{ref}/feedback", { ...at(memory.id), body: { useful } })), {
      message: `The memory will fade ${useful ? "more slowly" : "sooner"}`,
      detail: "A weak memory is still found.",
    });
  return (
    <div className="strength" title="It fades while it is not used, and each recall renews it">
      <Meter label="Strength" value={memory.strength} />
      <span className="numeric">{Math.round(100 * memory.strength)}%</span>
      <IconButton icon={ThumbsUp} label="Useful" onClick={tell(true)} />
      <IconButton icon={ThumbsDown} label="Not useful" onClick={tell(false)} />
    </div>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    children && (
      <>
        <dt>{name}</dt>
        <dd>{children}</dd>
      </>
    )
  );
}
