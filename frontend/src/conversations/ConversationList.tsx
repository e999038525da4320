import { useVirtualizer } from "@tanstack/react-virtual";
import { MessagesSquare, SearchX } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import type { Block, Schemas } from "../api/client";
import { useGet } from "../api/read";
import { useClientTitle } from "../clients/clients";
import { href } from "../frame/router";
import { clientOf } from "../items/item";
import { enterList } from "../lib/arrows";
import { briefTime, counted } from "../lib/format";
import { SearchField } from "../list/SearchField";
import { Loaded, Placeholder } from "../ui/Placeholder";
import "./conversations.css";

type Conversation = Schemas["ConversationInfo"];

export function ConversationList({ block }: { block: Block }) {
  const [typed, setTyped] = useState("");
  const query = useGet("/v1/conversations", { query: { block: block.id } }, { select: (list) => list.conversations });
  const words = typed.toLowerCase().split(/\s+/);
  const matches = (c: Conversation) =>
    words.every((word) => `${c.title ?? ""} ${c.opening} ${sourceOf(c)}`.toLowerCase().includes(word));

  return (
    <>
      <div className="bar">
        <SearchField label="Filter by title" value={typed} onChange={setTyped} onKeyDown={enterList} />
        <p className="soft">{counted(block.conversations, "conversation")}</p>
      </div>
      <Loaded query={query} what="the conversations">
        {(all) => {
          const shown = all.filter(matches);
          if (shown.length) return <Rows conversations={shown} />;
          return all.length ? (
            <Placeholder icon={<SearchX />} title="No title matches">
              <p>To search what was said, use the Memories tab.</p>
            </Placeholder>
          ) : (
            <Placeholder icon={<MessagesSquare />} title="No conversations here yet">
              <p>Cairn can follow your tools’ histories, or read an export.</p>
              <a className="button" href={href("sources")}>
                Add a source
              </a>
            </Placeholder>
          );
        }}
      </Loaded>
    </>
  );
}

export const sourceOf = ({ actor, format }: Schemas["Conversation"]) => clientOf(actor) ?? format;

function moveFocus(event: KeyboardEvent) {
  const { nextElementSibling: next, previousElementSibling: previous } = event.currentTarget;
  const to = { ArrowDown: next, j: next, ArrowUp: previous, k: previous }[event.key];
  if (!(to instanceof HTMLElement) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  to.focus();
}

function Rows({ conversations }: { conversations: Conversation[] }) {
  const titleOf = useClientTitle();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: conversations.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 54,
    overscan: 8,
    paddingStart: 8,
    paddingEnd: 8,
  });
  return (
    <div ref={scroller} className="entries">
      <div style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const c = conversations[index];
          return (
            c && (
              <a
                key={c.id}
                className="entry conversation-row"
                style={{ top: start }}
                href={href("conversations", c.id)}
                data-stop
                onKeyDown={moveFocus}
              >
                <MessagesSquare />
                <p className="truncated" dir="auto">
                  {c.title || c.opening || "Untitled"}
                </p>
                <p className="entry-notes soft">
                  <span className="grow truncated">
                    {[titleOf(sourceOf(c)), counted(c.messages, "message"), c.title && c.opening]
                      .filter(Boolean)
                      .join(" · ")}
                  </span>
                  {briefTime(c.last_time ?? c.created_at)}
                </p>
              </a>
            )
          );
        })}
      </div>
    </div>
  );
}
