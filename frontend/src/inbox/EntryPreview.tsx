import { ChevronDown, Folder } from "lucide-react";
import type { ReactNode } from "react";
import { useGet } from "../api/read";
import { href } from "../frame/router";
import { count, fullDate } from "../lib/format";
import { usePlaces } from "../sources/ProjectRow";
import { lastName } from "../sources/rules";
import { usePlaceProject } from "../sources/usePlaceProject";
import { Menu } from "../ui/Menu";
import { Loaded } from "../ui/Placeholder";
import { sizeOf, suggestionOf, titleOf } from "./EntryList";
import type { Entry } from "./inbox";

const messagesShown = 12;
const markedShown = 50;
const messageLength = 700;

/** The children are the buttons that move what is shown. */
export function EntryPreview({ entry, marked, children }: { entry: Entry; marked: Entry[]; children: ReactNode }) {
  return (
    <section className="inbox-preview" aria-label="Preview">
      <div className="bar">{children}</div>
      <div key={entry.id} className="inbox-content" tabIndex={0}>
        {marked.length ? <Marked entries={marked} /> : <One entry={entry} />}
      </div>
    </section>
  );
}

function Marked({ entries }: { entries: Entry[] }) {
  return (
    <>
      <h2>{count(entries.length)} selected</h2>
      <ul className="stack">
        {entries.slice(0, markedShown).map((entry) => (
          <li key={entry.id} className="inline">
            <bdi className="grow truncated">{titleOf(entry)}</bdi>
            <span className="soft">{suggestionOf(entry)}</span>
          </li>
        ))}
        {entries.length > markedShown && <li className="soft">And {count(entries.length - markedShown)} more</li>}
      </ul>
    </>
  );
}

function reasonOf({ kept_out, guess, suggested, reason }: Entry) {
  if (kept_out) return "Its project is kept out of Cairn. This was stored before.";
  return guess ? "Nothing in it points to a Block." : `Why ${suggested}: ${reason}.`;
}

function One({ entry }: { entry: Entry }) {
  const facts = [sizeOf(entry), entry.time && fullDate(entry.time), entry.format];
  return (
    <>
      <div>
        <h2 dir="auto">{titleOf(entry)}</h2>
        <p className="soft">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      <div className="inbox-reason">
        <p className="soft grow">{reasonOf(entry)}</p>
        {entry.project && <RuleMenu project={entry.project} />}
      </div>
      {entry.kind === "notes" ? (
        <p className="inbox-text selectable" dir="auto">
          {entry.sample}
        </p>
      ) : (
        <Opening entry={entry} />
      )}
    </>
  );
}

function RuleMenu({ project }: { project: string }) {
  const place = usePlaceProject();
  const items = usePlaces().map(([to, title]) => ({ title, run: () => place(project, to) }));
  return (
    <Menu label="Send the whole project to" size="small" icon={Folder} items={items}>
      <span className="truncated">Rule for {lastName(project)}</span>
      <ChevronDown />
    </Menu>
  );
}

function Opening({ entry }: { entry: Entry }) {
  const page = useGet("/v1/messages", { query: { conversation: entry.id, limit: messagesShown } });
  return (
    <Loaded query={page} what="the conversation">
      {({ messages, next }) => (
        <>
          {messages.map(({ id, role, speaker, text }) => (
            <div key={id}>
              <h3 className="soft">{speaker ?? (role === "user" ? "You" : "Assistant")}</h3>
              <p className="inbox-text selectable" dir="auto">
                {text.length > messageLength ? `${text.slice(0, messageLength)}…` : text}
              </p>
            </div>
          ))}
          {next && (
            <a className="link" href={href("conversations", entry.id)}>
              Read all {sizeOf(entry)}
            </a>
          )}
        </>
      )}
    </Loaded>
  );
}
