import { CornerDownRight } from "lucide-react";
import type { Schemas } from "../api/client";
import { href } from "../frame/router";
import { iconOf } from "../items/item";
import { stepWithArrows } from "../lib/arrows";
import { datePart, fullDate } from "../lib/format";
import { Button } from "../ui/Button";
import { along, type Line, percent } from "./span";

type Entry = Schemas["TimelineEntry"];

interface Props {
  line: Line;
  at?: string;
  entries: Entry[];
  onMore?: () => void;
}

export function Entries({ line, at, entries, onMore }: Props) {
  const months = new Map<string, Entry[]>();
  // A write between two pages can put one memory on both.
  for (const entry of new Map(entries.map((entry) => [entry.id, entry])).values()) {
    const month = datePart(entry.from, "monthAndYear");
    months.set(month, [...(months.get(month) ?? []), entry]);
  }
  return (
    <section className="timeline-entries" aria-label="Memories" onKeyDown={stepWithArrows}>
      {[...months].map(([month, entries]) => (
        <div key={month}>
          <h2>{month}</h2>
          <ol>
            {entries.map((entry) => (
              <li key={entry.id}>
                <Row entry={entry} line={line} at={at} />
              </li>
            ))}
          </ol>
        </div>
      ))}
      {onMore && (
        <Button variant="quiet" data-stop onClick={onMore}>
          Show earlier memories
        </Button>
      )}
    </section>
  );
}

function Row({ entry, line, at }: { entry: Entry } & Pick<Props, "line" | "at">) {
  const Icon = iconOf({ kind: "memory", type: entry.type });
  const [start, end] = [along(line, entry.from), entry.to ? along(line, entry.to) : 1];
  return (
    <a className={entry.held ? "timeline-row" : "timeline-row ended"} href={href("memories", entry.id)} data-stop>
      <time className="soft numeric" dateTime={entry.from}>
        {datePart(entry.from, "day")}
      </time>
      <Icon aria-label={entry.type} role="img" />
      <span className="timeline-text truncated" dir="auto">
        {entry.text.slice(0, 300)}
      </span>
      <span className="timeline-life">
        <span style={{ left: percent(start), width: percent(end - start) }} />
        <i style={{ left: percent(along(line, at)) }} />
      </span>
      {entry.to && (
        <span className="timeline-fate soft">
          <CornerDownRight />
          <span className="truncated">
            {entry.held ? "Until" : entry.successor ? "Replaced on" : "Ended on"} {fullDate(entry.to)}
            {entry.successor && (entry.held ? ", then: " : " by: ")}
            <bdi>{entry.successor?.slice(0, 300)}</bdi>
          </span>
        </span>
      )}
    </a>
  );
}
