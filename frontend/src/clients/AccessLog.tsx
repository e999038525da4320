import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { keepLastAnswer, usePages } from "../api/read";
import { href } from "../frame/router";
import { briefTime, capitalised, count, counted, fullTime } from "../lib/format";
import { Button } from "../ui/Button";
import { Badge } from "../ui/Marks";
import { Loaded } from "../ui/Placeholder";
import { stepsInLine } from "../work/steps";
import { useClientTitle } from "./clients";

/** What one client, or with an empty name every client, was given. */
export function AccessLog({ client }: { client: string }) {
  const log = usePages("/v1/accesses", { client, limit: 20 }, keepLastAnswer);
  const titleOf = useClientTitle();
  return (
    <Loaded query={log} what="the log">
      {({ pages }) => (
        <div className="card">
          {pages
            .flatMap((page) => page.entries)
            .map((entry) => (
              <Entry key={entry.seq} entry={entry} title={titleOf(entry.client)} />
            ))}
          {!pages[0]?.entries.length && (
            <p className="card-row soft">Nothing yet. Whatever a tool is given appears here.</p>
          )}
          {log.hasNextPage && (
            <div className="access-earlier">
              <Button variant="quiet" size="small" onClick={() => log.fetchNextPage()}>
                Show earlier
              </Button>
            </div>
          )}
        </div>
      )}
    </Loaded>
  );
}

type Item = Schemas["GivenItem"];

const kindNames: Record<Item["kind"] | "core", [one: string, many?: string]> = {
  memory: ["memory", "memories"],
  core: ["core entry", "core entries"],
  message: ["message"],
  summary: ["summary", "summaries"],
  conversation: ["conversation"],
  entity: ["entity", "entities"],
  link: ["link"],
  block: ["Block"],
};

const namesOf = (item: Item) => kindNames[item.core ? "core" : item.kind];

/** As in "2 memories, 3 core entries, 1 summary". */
function amountsOf({ items, count }: Schemas["AccessEntry"]) {
  if (!count) return "Nothing matched";
  const kinds = [...new Set(items.map(namesOf))];
  if (items.length < count || kinds.length > 3) return counted(count, "item");
  return kinds.map((names) => counted(items.filter((item) => namesOf(item) === names).length, ...names)).join(", ");
}

function textOf({ work, text, forgotten }: Item) {
  if (forgotten) return "Since forgotten";
  if (!text) return "Since withheld";
  return work ? stepsInLine(text) : text;
}

function Entry({ entry, title }: { entry: Schemas["AccessEntry"]; title: string }) {
  const [open, setOpen] = useState(false);
  const [first] = entry.items;
  const unlisted = entry.count - entry.items.length;
  return (
    <details className="access-entry" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight />
        <bdi className="access-reader truncated">{title}</bdi>
        <bdi className="grow truncated">{first && !open && textOf(first)}</bdi>
        <span className="soft numeric">{amountsOf(entry)}</span>
        <time className="soft numeric" dateTime={entry.time} title={fullTime(entry.time)}>
          {briefTime(entry.time)}
        </time>
      </summary>
      {open && (
        <ul>
          {entry.items.map((item) => (
            <li key={item.kind + item.id}>
              <span className="access-kind soft">{capitalised(namesOf(item)[0])}</span>
              {item.kind === "memory" ? (
                <a className="grow" dir="auto" href={href("memories", item.id)}>
                  {textOf(item)}
                </a>
              ) : (
                <span className="grow" dir="auto">
                  {textOf(item)}
                </span>
              )}
              <Badge>{item.block}</Badge>
            </li>
          ))}
          {unlisted > 0 && <li className="soft">{count(unlisted)} more, removed since or too many to list</li>}
          {!entry.count && <li className="soft">It searched, and was given nothing.</li>}
        </ul>
      )}
    </details>
  );
}
