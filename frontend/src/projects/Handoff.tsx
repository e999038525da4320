import { GitBranch } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Schemas } from "../api/client";
import { useClientTitle } from "../clients/clients";
import { addressOf } from "../items/item";
import { ago, count, fullTime } from "../lib/format";
import { briefCommit } from "../work/steps";
import "./projects.css";

interface Props {
  title: string;
  handoff: Schemas["Handoff"];
  /** Its quotations open their conversation. */
  linked?: boolean;
}

/** Where the work in a project stands, as a tool is told it. */
export function Handoff({ title, handoff, linked }: Props) {
  const { request, follow_up, reply, files, commits, unfinished, branch, time } = handoff;
  const tool = useClientTitle()(handoff.tool);
  return (
    <section className="card handoff" aria-label={title}>
      <div className="handoff-head">
        <h2>{title}</h2>
        <p className="work-facts soft">
          {branch && (
            <span className="shrinks">
              <GitBranch role="img" aria-label="Branch" />
              <bdi className="truncated">{branch}</bdi>
            </span>
          )}
          <span>{tool}</span>
          <time dateTime={time} title={fullTime(time)}>
            {ago(time)}
          </time>
        </p>
      </div>
      <dl>
        <Fact name="You asked">
          <Quoted quote={request} linked={linked} />
        </Fact>
        {follow_up && (
          <Fact name="Then">
            <Quoted quote={follow_up} linked={linked} />
          </Fact>
        )}
        {reply && (
          <Fact name="Last reply">
            <Quoted quote={{ ...reply, text: unmarked(reply.text) }} linked={linked} />
          </Fact>
        )}
        <Lines name="Unfinished" className="handoff-unfinished" lines={unfinished} />
        <Lines name="Commits" lines={commits.map(briefCommit)} />
        <Lines name="Files" className="handoff-files" lines={files} />
      </dl>
    </section>
  );
}

/** Replies are written in Markdown, whose headings, rules and bold only clutter a few lines of text. */
function unmarked(text: string): string {
  return text.replace(/^[ \t]*(?:#{1,6} +|```\w*[ \t]*$|[|:-]{3}[|: -]*$)|\B\*\*([^*\n]+)\*\*\B/gm, "$1");
}

function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt className="soft">{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function Quoted({ quote, linked }: { quote: Schemas["Quote"]; linked?: boolean }) {
  const text = (
    <p className="handoff-quote" dir="auto">
      {quote.text.trim().replace(/\n\s*\n/g, "\n")}
    </p>
  );
  if (!linked) return text;
  return (
    <a href={addressOf(quote)} title="Show in its conversation" data-stop>
      {text}
    </a>
  );
}

const linesShown = 3;

function Lines({ name, lines, className }: { name: string; lines: string[]; className?: string }) {
  const [all, setAll] = useState(false);
  if (!lines.length) return null;
  const long = lines.length > linesShown + 1;
  return (
    <Fact name={name}>
      <ul className={className}>
        {lines.slice(0, long && !all ? linesShown : undefined).map((line, i) => (
          <li key={i} className="selectable" dir="auto">
            {line}
          </li>
        ))}
      </ul>
      {long && (
        <button type="button" className="link soft" onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show ${count(lines.length - linesShown)} more`}
        </button>
      )}
    </Fact>
  );
}
