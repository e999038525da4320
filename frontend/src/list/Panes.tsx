import { Maximize2, MessagesSquare } from "lucide-react";
import { Highlighted } from "../items/Highlighted";
import { addressOf, type Entry, iconOf, labelOf, speakerOf } from "../items/item";
import { count, fullTime } from "../lib/format";
import { useSettled } from "../lib/useSettled";
import { ActionButtons, type Actions } from "../memory/actions";
import { MemoryAside, MemoryStory, Standing, Statement } from "../memory/MemoryView";
import { useExplanation } from "../memory/queries";
import { Sealed } from "../memory/Sealed";
import { Button } from "../ui/Button";
import { FormError } from "../ui/Dialog";
import { Keys } from "../ui/Marks";
import { StepList } from "../work/StepList";
import { stepsOf } from "../work/steps";
import { mostSelected } from "./entries";
import type { Selection } from "./useSelection";

/** Rows that the cursor only passes over are not looked up. */
const restMs = 90;

export function EntryPane({ entry, actions, pattern }: { entry: Entry; actions: Actions; pattern?: RegExp }) {
  const Icon = iconOf(entry);
  const resting = useSettled(entry.id, restMs) === entry.id;
  const { data: why, error } = useExplanation(entry.id, resting && entry.kind === "memory");
  return (
    <>
      <div className="detail-bar">
        <Icon />
        <h2>{labelOf(entry)}</h2>
        <div className="inline grow">
          <Standing of={entry} />
        </div>
        <ActionButtons actions={actions} />
        <a className="icon-button" href={addressOf(entry)} aria-label="Open" title="Open (↵)">
          <Maximize2 />
        </a>
      </div>
      <div key={entry.id} className="detail-body" tabIndex={0}>
        {entry.kind === "message" ? (
          <MessagePart entry={entry} pattern={pattern} />
        ) : why?.memory.sealed ? (
          <Sealed id={entry.id} />
        ) : (
          <Statement text={why?.memory.text ?? entry.text} tags={entry.tags} pattern={pattern} />
        )}
        <FormError error={error} />
        {why && (
          <>
            <MemoryStory why={why} />
            <MemoryAside memory={why.memory} />
          </>
        )}
      </div>
    </>
  );
}

function MessagePart({ entry, pattern }: { entry: Entry; pattern?: RegExp }) {
  return (
    <div className="stack">
      <p className="soft">
        {speakerOf(entry)} · {fullTime(entry.time)} · {entry.block}
      </p>
      {entry.work ? (
        <StepList steps={stepsOf(entry.text)} pattern={pattern} />
      ) : (
        <p className="message-text selectable" dir="auto">
          <Highlighted text={entry.text} pattern={pattern} />
        </p>
      )}
      <div>
        <a className="button" href={addressOf(entry)}>
          <MessagesSquare />
          Show in its conversation
        </a>
      </div>
    </div>
  );
}

export function BulkPane({ selection, actions }: { selection: Selection; actions: Actions }) {
  const { checked, rows } = selection;
  return (
    <div className="bulk">
      <h2 aria-live="polite">{count(checked.size)} selected</h2>
      <div className="card">
        {actions.all.map(({ title, icon: Icon, keys, run }) => (
          <button key={title} type="button" className="card-row pressable" onClick={run}>
            {Icon && <Icon />}
            <span className="grow">{title}</span>
            {keys && <Keys keys={keys} />}
          </button>
        ))}
      </div>
      <div className="inline">
        {checked.size < Math.min(rows.total, mostSelected) && (
          <Button variant="quiet" onClick={selection.checkAll}>
            Select all
          </Button>
        )}
        <Button variant="quiet" onClick={selection.clear}>
          Select none
        </Button>
      </div>
    </div>
  );
}
