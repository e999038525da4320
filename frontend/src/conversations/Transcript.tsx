import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Schemas } from "../api/client";
import { href, useRoute } from "../frame/router";
import { iconOf, speakerOf } from "../items/item";
import { fullTime } from "../lib/format";
import { Standing } from "../memory/MemoryView";
import { Button } from "../ui/Button";
import { TurnActions } from "./TurnActions";
import { WorkTurn } from "./WorkTurn";
import "./conversations.css";

type Message = Schemas["MessageInfo"];

/** Draws only the messages in view, and opens at the one that the address names. */
export function Transcript({ trail, messages }: { trail: Schemas["Trail"]; messages: Message[] }) {
  const wanted = useRoute().params.get("message");
  const at = messages.findIndex((message) => message.id === wanted);
  const scroller = useRef<HTMLElement>(null);
  const virtual = useVirtualizer({
    count: messages.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 110,
    overscan: 4,
    paddingStart: 16,
    paddingEnd: 56,
  });
  // Only another address scrolls, not a message that arrives or goes.
  useEffect(() => {
    if (at > 0) virtual.scrollToIndex(at, { align: "start" });
  }, [wanted]);

  return (
    <section ref={scroller} className="page-scroll" aria-label="Messages" tabIndex={0}>
      <div className="transcript" style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const message = messages[index];
          return (
            message && (
              <div key={message.id} ref={virtual.measureElement} data-index={index} style={{ top: start }}>
                {index === 0 && trail.summary && (
                  <p className="transcript-summary soft selectable" dir="auto">
                    <strong>Summary.</strong> {trail.summary}
                  </p>
                )}
                {message.work ? (
                  <WorkTurn message={message} block={trail.block} wanted={index === at} />
                ) : (
                  <Turn message={message} trail={trail} wanted={index === at} resumed={resumes(messages, index)} />
                )}
              </div>
            )
          );
        })}
      </div>
    </section>
  );
}

const previewLength = 2000;

/** Whether the assistant goes on after some work of its own, and so need not be named again. */
function resumes(messages: Message[], index: number): boolean {
  let before = index - 1;
  while (messages[before]?.work) before--;
  return before < index - 1 && messages[before]?.role === "assistant" && messages[index]?.role === "assistant";
}

interface TurnProps {
  message: Message;
  trail: Schemas["Trail"];
  wanted: boolean;
  resumed: boolean;
}

function Turn({ message, trail, wanted, resumed }: TurnProps) {
  const [whole, setWhole] = useState(false);
  const learnt = trail.memories.filter(({ evidence }) => evidence.some(({ id }) => id === message.id));
  const quotes = learnt.flatMap(({ evidence }) =>
    evidence.filter(({ id }) => id === message.id).map(({ quote }) => quote),
  );
  // A long message is shown from just before its first quotation.
  const firstQuote = Math.min(...quotes.map((quote) => message.text.indexOf(quote)));
  const from = whole || !(firstQuote > previewLength / 2 && quotes.length) ? 0 : firstQuote - 200;
  const to = whole ? message.text.length : from + previewLength;

  return (
    <article className={`turn ${message.role}`} aria-current={wanted || undefined}>
      <div className={resumed ? "turn-actions" : "inline"}>
        {!resumed && <strong className="truncated">{speakerOf(message)}</strong>}
        <time className="soft grow" dateTime={message.time}>
          {fullTime(message.time)}
        </time>
        <TurnActions message={message} block={trail.block} />
      </div>
      <p className="message-text selectable" dir="auto">
        {from > 0 && "…"}
        {withQuotes(message.text.slice(from, to), quotes)}
        {to < message.text.length && "…"}
      </p>
      {(from > 0 || to < message.text.length) && (
        <Button size="small" onClick={() => setWhole(true)}>
          Show all
        </Button>
      )}
      {learnt.map(({ memory }) => {
        const Icon = iconOf(memory);
        return (
          <a key={memory.id} className="learnt" href={href("memories", memory.id)}>
            <Icon />
            <span className="soft">Learnt</span>
            <span className="truncated">{memory.text}</span>
            <Standing of={memory} />
          </a>
        );
      })}
    </article>
  );
}

function withQuotes(text: string, quotes: string[]): ReactNode[] {
  const spans = quotes.map((quote) => [text.indexOf(quote), quote.length] as const).filter(([start]) => start >= 0);
  const parts: ReactNode[] = [];
  let done = 0;
  for (const [start, length] of spans.sort(([a], [b]) => a - b)) {
    if (start + length <= done) continue;
    parts.push(text.slice(done, start), <mark key={done}>{text.slice(Math.max(start, done), start + length)}</mark>);
    done = start + length;
  }
  return [...parts, text.slice(done)];
}
