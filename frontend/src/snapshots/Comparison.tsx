import { ArchiveRestore, ChevronRight, Equal } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { keepLastAnswer, useAsk } from "../api/read";
import { openDialog } from "../frame/dialogs";
import { href, navigate, useRoute } from "../frame/router";
import { stateName } from "../items/item";
import { capitalised, count, counted } from "../lib/format";
import { Button } from "../ui/Button";
import { Contrasted } from "../ui/Diff";
import { Select } from "../ui/Field";
import { Badge } from "../ui/Marks";
import { Page } from "../ui/Page";
import { Loaded, Placeholder } from "../ui/Placeholder";
import { nameOf, present, useSnapshots } from "./queries";
import { ConfirmRestore } from "./Restore";

type Difference = Schemas["Difference"];
type Side = Schemas["DiffSide"];

const shownAtATime = 200;

export function Comparison({ from }: { from: string }) {
  const to = useRoute().params.get("to") ?? present;
  const snapshots = useSnapshots().data?.snapshots ?? [];
  const [limit, setLimit] = useState(shownAtATime);
  const diff = useAsk("/v1/snapshots/diff", { from, to, limit }, limit > shownAtATime ? keepLastAnswer : {});
  const left = snapshots.find(({ id }) => id === from);
  const options = snapshots.map((snapshot): [string, string] => [snapshot.id, nameOf(snapshot)]);
  const show = (from: string, to: string) => {
    setLimit(shownAtATime);
    navigate(href("snapshots", from, { to }), { replace: true });
  };
  const tally = diff.data;
  return (
    <Page
      title="Compare"
      layout="wide"
      before={
        <span className="crumb">
          <a href={href("snapshots")}>Snapshots</a>
          <ChevronRight />
        </span>
      }
      note={tally && `${count(tally.added)} added · ${count(tally.removed)} removed · ${count(tally.changed)} changed`}
      actions={
        left && (
          <Button icon={ArchiveRestore} onClick={() => openDialog(<ConfirmRestore snapshot={left} />)}>
            Restore the left one
          </Button>
        )
      }
    >
      <div className="snapshots-sides">
        <Select label="From" options={options} value={from} onChange={(id) => show(id, to)} />
        <Select label="To" options={[[present, "Now"], ...options]} value={to} onChange={(id) => show(from, id)} />
      </div>
      <Loaded query={diff} what="the differences">
        {({ differences, added, removed, changed }) => {
          const more = added + removed + changed - differences.length;
          return differences.length ? (
            <>
              <ol className="card" aria-label="Differences">
                {differences.map((difference) => (
                  <Pair key={difference.kind + difference.id} difference={difference} />
                ))}
              </ol>
              {more > 0 && (
                <div>
                  <Button onClick={() => setLimit(limit + shownAtATime)}>Show more ({count(more)} left)</Button>
                </div>
              )}
            </>
          ) : (
            <Placeholder icon={<Equal />} title="No differences">
              <p>They hold the same Blocks, memories and conversations.</p>
            </Placeholder>
          );
        }}
      </Loaded>
    </Page>
  );
}

const tones = { added: "accent", removed: "danger", changed: undefined } as const;

function Pair({ difference }: { difference: Difference }) {
  const { kind, change, before, after, fields } = difference;
  const about = [
    kind === "block" ? "Block" : `${capitalised(kind)} in ${(after ?? before)?.block}`,
    fields?.join(", ").replaceAll("_", " "),
  ];
  return (
    <li className="snapshots-pair">
      <p className="inline soft">
        <Badge tone={tones[change]}>{capitalised(change)}</Badge>
        {about.filter(Boolean).join(" · ")}
      </p>
      <div className="snapshots-sides">
        <Half kind={kind} side={before} other={after} />
        <Half kind={kind} side={after} other={before} />
      </div>
    </li>
  );
}

function wordsOf(kind: Difference["kind"], { block, text, sealed, messages = 0 }: Side) {
  if (kind === "block") return text ? `${block}: ${text}` : block;
  if (kind === "conversation") return `${text || "Untitled"} (${counted(messages, "message")})`;
  return sealed ? "A sealed memory" : text;
}

function Half({ kind, side, other }: { kind: Difference["kind"]; side?: Side; other?: Side }) {
  if (!side) return <p className="soft">Not there</p>;
  const words = wordsOf(kind, side);
  return (
    <p className="snapshots-text selectable" dir="auto">
      {side.state && side.state !== "current" && <Badge>{stateName(side.state)}</Badge>}
      {other && other.block !== side.block && kind !== "block" && <Badge>In {side.block}</Badge>}
      {other ? <Contrasted text={words} other={wordsOf(kind, other)} /> : words}
    </p>
  );
}
