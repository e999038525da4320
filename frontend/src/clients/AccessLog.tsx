import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { api, result, type Schemas } from "../api/client";
import { href } from "../frame/router";
import { briefTime, count, counted, fullTime } from "../lib/format";
import { Button } from "../ui/Button";
import { Badge } from "../ui/Marks";
import { Loaded } from "../ui/Placeholder";
import { stepsInLine } from "../work/steps";
import { readsEveryMs, useClientTitle } from "./clients";

/** What one client, or with an empty name every client, was given. */
export function AccessLog({ client }: { client: string }) {
  const log = useInfiniteQuery({
    queryKey: ["accesses", client],
    queryFn: ({ pageParam: before, signal }) =>
      result(api.GET("/v1/accesses", { params: { query: { client, before, limit: 20 } }, signal })),
    initialPageParam: 0,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    refetchInterval: readsEveryMs,
    gcTime: 0,
  });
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
            <p className="card-row soft">Nothing yet. Each recall appears here, with what it returned.</p>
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

function textOf({ work, text, forgotten }: Schemas["GivenItem"]) {
  if (forgotten) return "Since forgotten";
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
        <span className="soft numeric">{entry.count ? counted(entry.count, "item") : "Nothing matched"}</span>
        <time className="soft numeric" dateTime={entry.time} title={fullTime(entry.time)}>
          {briefTime(entry.time)}
        </time>
      </summary>
      {open && (
        <ul>
          {entry.items.map((item) => (
            <li key={item.id}>
              {item.kind === "memory" ? (
                <a className="grow" dir="auto" href={href("memories", item.id)}>
                  {textOf(item)}
                </a>
              ) : (
                <q className="grow" dir="auto">
                  {textOf(item)}
                </q>
              )}
              <Badge>{item.block}</Badge>
            </li>
          ))}
          {unlisted > 0 && <li className="soft">{count(unlisted)} more, erased since or too many to list</li>}
          {!entry.count && <li className="soft">It was given no memory or message.</li>}
        </ul>
      )}
    </details>
  );
}
