import { CircleCheck, CircleSlash, FileText, TriangleAlert, X } from "lucide-react";
import type { Imported } from "../api/desktop";
import { href } from "../frame/router";
import { count, counted } from "../lib/format";
import { Button, IconButton } from "../ui/Button";
import { FormError } from "../ui/Dialog";
import { Row } from "../ui/Page";
import { dismissImport, type Import, stopImport, useIngests } from "./imports";
import { lastName } from "./rules";

const skipsShown = 5;

/** "3 conversations, 40 messages", leaving out what there is none of. */
export function amountsOf({
  conversations,
  messages,
  steps,
  memories,
}: Partial<Pick<Imported, "conversations" | "messages" | "steps" | "memories">>) {
  const amounts = [
    conversations && counted(conversations, "conversation"),
    messages && counted(messages, "message"),
    steps && counted(steps, "step of work", "steps of work"),
    memories && counted(memories, "memory", "memories"),
  ];
  return amounts.filter(Boolean).join(", ");
}

const icons = { queued: FileText, reading: FileText, done: CircleCheck, failed: TriangleAlert, stopped: CircleSlash };

export function ImportRow({ job, sortable }: { job: Import; sortable: boolean }) {
  const Icon = icons[job.state];
  return (
    <Row
      icon={job.state === "reading" ? <span className="spinner import-spinner" /> : <Icon />}
      title={<bdi>{job.name}</bdi>}
      note={<Note job={job} />}
    >
      {sortable && job.result?.blocks.inbox && (
        <a className="button" href={href("inbox")}>
          Sort the inbox
        </a>
      )}
      {job.state === "queued" || job.state === "reading" ? (
        <Button aria-label={`Stop ${job.name}`} onClick={() => stopImport(job)}>
          Stop
        </Button>
      ) : (
        <IconButton icon={X} label={`Dismiss ${job.name}`} onClick={() => dismissImport(job)} />
      )}
    </Row>
  );
}

function Note({ job }: { job: Import }) {
  if (job.result) return <Outcome result={job.result} />;
  if (job.error) return <FormError error={job.error} />;
  if (job.state === "stopped") return "Stopped. What was read is kept; add it again to go on.";
  if (job.state === "queued") return "Waiting its turn";
  return <Reading job={job} />;
}

function Reading({ job: { name, share, began = 0 } }: { job: Import }) {
  const run = useIngests()?.find((run) => lastName(run.label) === name && Date.parse(run.started_at) >= began);
  return (
    <div className="inline">
      {share ? <progress className="import-progress" aria-label={`Reading ${name}`} value={share} /> : null}
      <span className="numeric">{run ? `${amountsOf(run)} so far` : "Reading…"}</span>
    </div>
  );
}

function Outcome({ result }: { result: Imported }) {
  const stored = amountsOf(result);
  // Steps that are added to known conversations count towards no Block.
  const blocks = Object.keys(result.blocks).join(", ");
  const nothing =
    result.known || result.unchanged ? "Nothing new: Cairn has all of it already." : "Nothing was stored.";
  const redacted = Object.values(result.redacted).reduce((sum, n) => sum + n, 0);
  const skips = [
    ...Object.entries(result.left_out).map(([reason, n]) => `Skipped ${count(n)}: ${reason}`),
    ...result.skips.map(
      ({ path, line, reason, count: n }) =>
        `Skipped ${count(n)} in ${lastName(path)}${line ? `, from line ${line}` : ""}: ${reason}`,
    ),
  ];
  return (
    <div role="status">
      <p>
        {stored ? `Added ${stored}${blocks && ` to ${blocks}`}.` : nothing}
        {redacted > 0 && ` Removed ${counted(redacted, "secret or personal detail", "secrets or personal details")}.`}
      </p>
      {skips.slice(0, skipsShown).map((skip) => (
        <p key={skip}>{skip}</p>
      ))}
      {skips.length > skipsShown && <p>And {count(skips.length - skipsShown)} more.</p>}
    </div>
  );
}
