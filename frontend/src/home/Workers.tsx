import { useState } from "react";
import { act } from "../api/act";
import type { Schemas } from "../api/client";
import { useStatus } from "../api/queries";
import { useClients, useClientTitle, useOpenBlocks } from "../clients/clients";
import { href } from "../frame/router";
import { ago, counted } from "../lib/format";
import { retryCurator, troubleOf, whoCurates } from "../settings/curator";
import { Button } from "../ui/Button";
import { FormError } from "../ui/Dialog";
import { Section } from "../ui/Page";

const states: Record<Schemas["CuratorStatus"]["state"], string> = {
  idle: "Up to date",
  working: "Reading",
  paused: "Paused",
  "on-battery": "Waiting for mains power",
  off: "Off",
};

export function Curator() {
  const curator = useStatus().data?.curator;
  const blocks = useOpenBlocks().length;
  const left = curator ? curator.messages + curator.memories : 0;
  // The service tells only what is left, so progress is measured from the most that has been seen.
  const [most, setMost] = useState(0);
  if (left > most || (left === 0 && most > 0)) setMost(left);
  if (!curator) return null;
  const who = whoCurates(curator, blocks);

  const work = [
    curator.messages > 0 && counted(curator.messages, "message"),
    curator.memories > 0 && counted(curator.memories, "memory", "memories"),
  ];
  const minutes = Math.ceil(curator.seconds_left / 60);
  const trouble = troubleOf(curator);
  const heldUp = curator.state === "working" && Boolean(curator.problem);
  return (
    <Section title="Curator" note="It turns conversations into memories.">
      <div className="worker">
        <span className={!heldUp && (curator.state === "idle" || curator.state === "working") ? "dot on" : "dot"} />
        <span>{heldUp ? "Held up" : states[curator.state]}</span>
        {!curator.endpoint && <span className="soft truncated">{curator.state !== "off" && `with ${who}`}</span>}
      </div>
      {curator.endpoint && <p className="soft">It uses {who}.</p>}
      {curator.state === "working" && left > 0 && (
        <progress aria-label="The curator’s progress" value={1 - left / (most || 1)} />
      )}
      {curator.state !== "off" && left > 0 && (
        <p className="soft">
          {work.filter(Boolean).join(" and ")} to go{minutes > 1 && `, about ${counted(minutes, "minute")}`}
        </p>
      )}
      {trouble && <p className="soft">{trouble}</p>}
      {(trouble || curator.failed > 0) && (
        <div className="inline">
          {curator.failed > 0 && <p className="grow soft">{counted(curator.failed, "job")} failed</p>}
          <Button size="small" onClick={() => act(retryCurator)}>
            Try again
          </Button>
        </div>
      )}
    </Section>
  );
}

export function Tools() {
  const { data, error } = useClients();
  const titleOf = useClientTitle();
  const tools = data?.filter((client) => client.grants.length > 0);
  return (
    <Section title="Connected tools">
      <FormError error={error} />
      {tools?.length === 0 && (
        <p className="soft">
          None yet.{" "}
          <a className="link" href={href("clients")}>
            Connect a tool
          </a>
        </p>
      )}
      {tools?.map(({ id, name, state, last_recall }) => (
        <a key={id} className="worker" href={href("clients")}>
          <span className={state === "approved" && last_recall ? "dot on" : "dot"} />
          <span className="truncated">{titleOf(name)}</span>
          <span className="soft">
            {state === "paused" ? "paused" : last_recall ? ago(last_recall) : "no recall yet"}
          </span>
        </a>
      ))}
    </Section>
  );
}
