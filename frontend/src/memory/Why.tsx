import { ChevronRight } from "lucide-react";
import type { Schemas } from "../api/client";
import { href } from "../frame/router";
import { addressOf, speakerOf } from "../items/item";
import { useActorName } from "../items/useActorName";
import { fullDate, fullTime } from "../lib/format";
import { Part } from "./Part";

export function Why({ why: { memory, evidence, decisions } }: { why: Schemas["Explanation"] }) {
  const actorName = useActorName();
  const { actor, source } = memory.origin;
  const how = source
    ? `It was imported from ${source}`
    : actor === "curator"
      ? "The curator learnt it"
      : `${actorName(actor)} saved it`;
  const reasons = decisions.filter(
    (decision) =>
      decision.memory === memory.id &&
      !["add", "flag"].includes(decision.action) &&
      !decision.undone_at &&
      !decision.proposed,
  );
  return (
    <Part title="Why do you know this?">
      {evidence.map((quoted, i) => (
        <Quotation key={i} quoted={quoted} />
      ))}
      <p className="soft selectable">
        {how} on {fullTime(memory.created_at)}. {reasons.at(-1)?.reason}{" "}
        {memory.superseded_by && (
          <a className="link" href={href("memories", memory.superseded_by)}>
            See what replaced it
          </a>
        )}
      </p>
    </Part>
  );
}

function Quotation({ quoted }: { quoted: Schemas["Evidence"] }) {
  const where = quoted.kind === "memory" ? "A longer memory" : quoted.title || "A conversation";
  return (
    <a className="quotation" href={addressOf({ id: quoted.id, conversation: quoted.conversation_id })}>
      <q dir="auto">{quoted.quote.slice(0, 600)}</q>
      <span className="inline soft">
        <span className="truncated">
          {[quoted.role && speakerOf(quoted), fullDate(quoted.time), where].filter(Boolean).join(" · ")}
        </span>
        <ChevronRight />
      </span>
    </a>
  );
}
