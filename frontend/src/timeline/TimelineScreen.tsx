import { History, ScanEye } from "lucide-react";
import type { Block } from "../api/client";
import { keepLastAnswer, usePages } from "../api/read";
import { BlockSwitch } from "../blocks/BlockSwitch";
import { useCurrentBlock } from "../blocks/block";
import { useCommands } from "../frame/commands";
import { href } from "../frame/router";
import { typeOptions } from "../items/item";
import { dayOf, endOfDay, spellDay, today } from "../lib/days";
import { count, counted, fullDate } from "../lib/format";
import { useKept } from "../lib/useKept";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { DayField } from "../ui/DayField";
import { Select } from "../ui/Field";
import { Page } from "../ui/Page";
import { Loaded, Placeholder } from "../ui/Placeholder";
import { Entries } from "./Entries";
import { Scrubber } from "./Scrubber";
import "./timeline.css";

type Only = "held" | "ended";

export function TimelineScreen() {
  const block = useCurrentBlock();
  return block && <BlockTimeline key={block.id} block={block} />;
}

function BlockTimeline({ block }: { block: Block }) {
  const [{ day }, keep] = useKept<{ day?: number }>(`timeline ${block.id}`, {});
  const setDay = (day?: number) => keep({ day });
  const [type, setType] = useKept(`timeline type ${block.id}`, "");
  const [only, setOnly] = useKept<Only | "">(`timeline only ${block.id}`, "");
  const at = day === undefined ? undefined : endOfDay(day);
  const query = { block: block.id, at, type: type || undefined, only: only || undefined };
  const timeline = usePages("/v1/timeline", query, keepLastAnswer);
  const pages = timeline.data?.pages;
  const shownDay = day ?? today();
  const moveTo = (to: number) => setDay(to === today() ? undefined : to);
  useCommands([
    { title: "A week earlier", keys: "[", run: () => moveTo(shownDay - 7) },
    { title: "A week later", keys: "]", run: () => moveTo(shownDay + 7) },
    { title: "Back to today", icon: History, keys: "t", run: () => setDay(undefined) },
  ]);

  const preview = (
    <a className="button" href={href("preview", block.id, { at: day === undefined ? undefined : spellDay(day) })}>
      <ScanEye />
      Ask on this day
    </a>
  );
  return (
    <Page
      title="Timeline"
      actions={
        <>
          {preview}
          <BlockSwitch path="timeline" current={block} />
        </>
      }
      layout="fill"
    >
      <Loaded query={{ ...timeline, data: pages?.[0] }} what="the timeline">
        {(line) =>
          !type && !line.bars.some(Boolean) ? (
            <Placeholder icon={<History />} title="Nothing has happened here yet">
              <p>As this Block gains memories, you can go back to any day and see what was true then.</p>
            </Placeholder>
          ) : (
            <>
              <div className="timeline-head">
                <div className="inline">
                  <p className="timeline-moment" role="status">
                    <strong>{at ? fullDate(at) : "Today"}</strong>
                    <span className="soft numeric">
                      {counted(line.held, "memory", "memories")} {at ? "true then" : "still true"}
                      {line.ended > 0 && `, ${count(line.ended)} ended`}
                    </span>
                  </p>
                  {at && (
                    <Button variant="quiet" onClick={() => setDay(undefined)}>
                      Back to today
                    </Button>
                  )}
                  <DayField label="Day" value={shownDay} onChange={moveTo} />
                </div>
                <Scrubber line={line} day={shownDay} at={at} onChange={moveTo} />
              </div>
              <div className="bar">
                <Choice
                  label="Show"
                  value={only}
                  onChange={setOnly}
                  options={{ "": "All", held: "True", ended: "Ended" }}
                />
                <span className="grow" />
                <Select
                  inline
                  label="Type"
                  value={type}
                  onChange={setType}
                  options={[["", "All types"], ...typeOptions]}
                />
              </div>
              {line.entries.length ? (
                <Entries
                  key={[day, type, only].join()}
                  line={line}
                  at={at}
                  entries={pages?.flatMap((page) => page.entries) ?? []}
                  onMore={timeline.hasNextPage ? () => timeline.fetchNextPage() : undefined}
                />
              ) : (
                <Placeholder icon={<History />} title="Nothing by this day">
                  <p>
                    {shownDay < dayOf(line.from) || !(type || only)
                      ? "Move the slider to a later one."
                      : "Move the slider, or show all memories and types."}
                  </p>
                </Placeholder>
              )}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
