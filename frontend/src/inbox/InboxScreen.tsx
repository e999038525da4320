import { ArrowRight, CheckCheck, ChevronDown, Inbox, SearchX, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { useBlockList } from "../api/queries";
import { isInbox } from "../blocks/block";
import { warnOfRedaction } from "../blocks/redaction";
import { useOpenBlocks } from "../clients/clients";
import { openErase } from "../erase/EraseDialog";
import { useCommands } from "../frame/commands";
import { href } from "../frame/router";
import { count, counted } from "../lib/format";
import { SearchField } from "../list/SearchField";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { Keys } from "../ui/Marks";
import { Menu } from "../ui/Menu";
import { Page } from "../ui/Page";
import { Loaded, Placeholder } from "../ui/Placeholder";
import { openDiscard } from "./discard";
import { EntryList } from "./EntryList";
import { EntryPreview } from "./EntryPreview";
import { type Entry, sortEntries, useInbox } from "./inbox";
import { usePicking } from "./usePicking";
import "./inbox.css";

const anyBlock = "";
const unsure = "\tunsure";

const keptOut = "\tkept out";
const groupNames: Record<string, string> = { [unsure]: "No suggestion", [keptOut]: "Kept out" };

function groupOf(entry: Entry) {
  if (entry.kept_out) return keptOut;
  return entry.guess ? unsure : entry.suggested;
}

/** Entries leave the list as soon as they are sent, so that the next key acts on the next one. */
function useWaiting() {
  const inbox = useInbox();
  const [leaving, setLeaving] = useState<ReadonlySet<string>>(new Set());
  const blocks = useOpenBlocks();
  const move = (chosen: Entry[], block?: string) => {
    // What is kept out has no suggestion, and moves only to a Block that the user names.
    const entries = chosen.filter((entry) => block || !entry.kept_out);
    const ids = new Set(entries.map((entry) => entry.id));
    if (!ids.size) return;
    const destinations = blocks.filter(({ name }) => entries.some((entry) => (block ?? entry.suggested) === name));
    warnOfRedaction(destinations, async () => {
      setLeaving((last) => new Set([...last, ...ids]));
      await sortEntries(entries, block);
      setLeaving((last) => new Set([...last].filter((id) => !ids.has(id))));
    });
  };
  return { inbox, waiting: inbox.data?.filter((entry) => !leaving.has(entry.id)) ?? [], move };
}

export function InboxScreen() {
  const { inbox, waiting, move } = useWaiting();
  const confident = waiting.filter((entry) => !entry.guess);
  const acceptAll = () => move(confident);
  useCommands([
    confident.length > 0 && { title: "Accept all suggestions", icon: CheckCheck, section: "Inbox", run: acceptAll },
  ]);
  return (
    <Page
      title="Inbox"
      layout="fill"
      note={waiting.length ? "No AI tool can read these until they are in a Block" : undefined}
      actions={
        confident.length > 0 && (
          <Button icon={CheckCheck} onClick={acceptAll}>
            Accept {counted(confident.length, "suggestion")}
          </Button>
        )
      }
    >
      <Loaded query={inbox} what="your inbox">
        {() => (waiting.length ? <Sorter waiting={waiting} onMove={move} /> : <Sorted />)}
      </Loaded>
    </Page>
  );
}

function Sorted() {
  return (
    <Placeholder icon={<Inbox />} title="Nothing to sort">
      <p>Conversations and notes that have no Block yet wait here, until you choose their Block.</p>
      <a className="button" href={href("sources")}>
        Add a history or a file
      </a>
    </Placeholder>
  );
}

function Sorter({ waiting, onMove }: { waiting: Entry[]; onMove: (entries: Entry[], block?: string) => void }) {
  const [words, setWords] = useState("");
  const [picked, setGroup] = useState(anyBlock);
  const sizes = new Map<string, number>();
  for (const entry of waiting) sizes.set(groupOf(entry), (sizes.get(groupOf(entry)) ?? 0) + 1);
  const group = sizes.has(picked) ? picked : anyBlock;
  const wanted = words.trim().toLowerCase();
  const shown = waiting.filter(
    (entry) =>
      (group === anyBlock || groupOf(entry) === group) &&
      `${entry.title} ${entry.folder ?? ""}`.toLowerCase().includes(wanted),
  );
  const picking = usePicking(shown);
  const { current, marked } = picking;
  const targets = marked.length ? marked : current ? [current] : [];
  const inboxBlock = useBlockList().find(isInbox);
  const list = useRef<HTMLDivElement>(null);

  const move = (block?: string) => {
    onMove(targets, block);
    picking.clear();
    list.current?.focus();
  };
  const destinations = useOpenBlocks().map(({ name }, i) => ({
    title: name,
    keys: i < 9 ? String(i + 1) : undefined,
    run: () => move(name),
  }));
  const section = "Inbox";
  useCommands([
    { title: "Accept the suggestion", icon: ArrowRight, section, keys: "e", run: () => move() },
    ...destinations.map((item) => ({ ...item, title: `Move to ${item.title}`, icon: ArrowRight, section })),
  ]);

  return (
    <div className="inbox">
      <div className="inbox-list">
        <div className="bar">
          <SearchField
            label="Filter by title or project"
            value={words}
            onChange={setWords}
            onKeyDown={({ key }) => (key === "ArrowDown" || key === "Escape") && list.current?.focus()}
          />
          <Select
            inline
            label="Suggested Block"
            options={[
              [anyBlock, `All (${count(waiting.length)})`],
              ...[...sizes].map(([name, n]): [string, string] => [name, `${groupNames[name] ?? name} (${count(n)})`]),
            ]}
            value={group}
            onChange={setGroup}
          />
        </div>
        {shown.length ? (
          <EntryList ref={list} entries={shown} picking={picking} onAccept={() => move()} />
        ) : (
          <Placeholder icon={<SearchX />} title="Nothing matches" />
        )}
        <div className="inbox-keys soft">
          <Keys keys="e" /> Accept <Keys keys={`1–${Math.min(destinations.length, 9)}`} /> Move <Keys keys="x" /> Select
        </div>
      </div>
      {current && (
        <EntryPreview entry={current} marked={marked}>
          {targets.every((entry) => entry.kept_out) ? (
            <Button variant="primary" icon={Trash2} onClick={() => openDiscard(sizes.get(keptOut) ?? 0)}>
              Discard…
            </Button>
          ) : (
            <Button variant="primary" icon={ArrowRight} onClick={() => move()}>
              <span className="truncated">{acceptLabel(targets)}</span>
            </Button>
          )}
          <Menu label="Move to" items={destinations}>
            Another Block <ChevronDown />
          </Menu>
          {!marked.length && current.kind === "conversation" && (
            <Button
              variant="quiet"
              onClick={() =>
                openErase({ what: "this conversation", aim: { kind: "conversation", target: current.id } })
              }
            >
              Erase…
            </Button>
          )}
          {!marked.length && current.kind === "notes" && (
            <a className="button quiet" href={href("blocks", inboxBlock?.id)}>
              Edit or forget…
            </a>
          )}
          {marked.length > 0 && (
            <Button variant="quiet" onClick={picking.clear}>
              Clear
            </Button>
          )}
        </EntryPreview>
      )}
    </div>
  );
}

function acceptLabel(targets: Entry[]) {
  const [only, another] = new Set(targets.map((entry) => entry.suggested));
  return another ? "Move as suggested" : `Move to ${only}`;
}
