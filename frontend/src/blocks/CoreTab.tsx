import { CircleMinus, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { act } from "../api/act";
import { api, type Block, result, type Schemas } from "../api/client";
import { useGet } from "../api/read";
import { useSettings } from "../api/settings";
import { openDialog } from "../frame/dialogs";
import { href } from "../frame/router";
import { count } from "../lib/format";
import { EditDialog } from "../memory/EditDialog";
import { tellOfSaved } from "../memory/effects";
import { update } from "../memory/queries";
import { Button, IconButton } from "../ui/Button";
import { FormError } from "../ui/Dialog";
import { TextArea, TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Meter } from "../ui/Marks";
import { Column, Section } from "../ui/Page";
import { updateBlock } from "./block";
import "./blocks.css";

/** What every context of the Block starts with. */
export function CoreTab({ block }: { block: Block }) {
  const { data, error } = useGet("/v1/blocks/{ref}/core", { path: { ref: block.id } });
  const add = () => openDialog(<NewEntryDialog block={block} />);
  const editSummary = () => openDialog(<SummaryDialog block={block} />);

  return (
    <Column label="Core">
      <Section
        title="Core"
        note="Short entries that a tool is given every time, whatever it asks."
        actions={
          <Button icon={Plus} onClick={add}>
            Add to core
          </Button>
        }
      >
        <FormError error={error} />
        <div className="card">
          {data?.entries.map((entry) => (
            <CoreEntry key={entry.id} entry={entry} />
          ))}
          {data?.entries.length === 0 && (
            <p className="card-row soft">
              Nothing yet. Who you are, your stack and how you like answers all belong here.
            </p>
          )}
          <div className="core-meter soft numeric">
            <Meter
              label="Core tokens"
              value={block.core_tokens}
              max={block.core_cap}
              warn={block.core_tokens > 0.9 * block.core_cap}
            />
            {count(block.core_tokens)} of {count(block.core_cap)} tokens
          </div>
        </div>
        {data && <Together block={block} beside={data.beside} />}
      </Section>
      <Section
        title="Summary"
        note="This Block in a few lines. A tool gets it after core, unless its question matches nothing."
        actions={
          <Button icon={Pencil} onClick={editSummary}>
            Edit the summary
          </Button>
        }
      >
        <p className={block.summary ? "card padded message-text selectable" : "card padded soft"} dir="auto">
          {block.summary ?? "The curator writes one once it has read some conversations."}
        </p>
      </Section>
    </Column>
  );
}

/** A context has the core of every Block that is attached, and this tab shows only one of them. */
function Together({ block, beside }: { block: Block; beside: Schemas["CoreShare"][] }) {
  const budget = Number(useSettings().data?.budget);
  if (!beside.length || !budget) return null;
  const total = beside.reduce((sum, { tokens }) => sum + tokens, block.core_tokens);
  const others = beside.map(({ block, tokens }) => `${block} (${count(tokens)} tokens)`).join(", ");
  return (
    <p className="soft">
      Attached beside this Block: {others}. A tool that is granted them all gets <strong>{count(total)} tokens</strong>{" "}
      of core. The budget for a recall is {count(budget)}, and grows if core would leave too little of it.
    </p>
  );
}

function CoreEntry({ entry }: { entry: Schemas["CoreEntry"] }) {
  const takeOut = () =>
    act(() => update(entry.id, { core: false }), { message: "Taken out of core", detail: "It is still a memory." });
  return (
    <div className="core-entry">
      <span className="soft truncated">{entry.label || entry.type}</span>
      <a href={href("memories", entry.id)} dir="auto">
        {entry.text}
      </a>
      <span className="soft numeric">{count(entry.tokens)} tokens</span>
      <IconButton icon={Pencil} label="Edit" onClick={() => openDialog(<EditDialog id={entry.id} />)} />
      <IconButton icon={CircleMinus} label="Take out of core" onClick={takeOut} />
    </div>
  );
}

function NewEntryDialog({ block }: { block: Block }) {
  const [text, setText] = useState("");
  const [label, setLabel] = useState("");
  return (
    <FormDialog
      title="Add to core"
      action="Add"
      disabled={!text.trim()}
      onSubmit={() => result(api.POST("/v1/memories", { body: { block: block.id, text, label, core: true } }))}
      tell={(done) => tellOfSaved(done.core ? "Added to core" : "It does not fit in core", done)}
    >
      <TextArea
        label="Text"
        rows={3}
        value={text}
        onChange={setText}
        hint={`There is room for ${count(block.core_cap - block.core_tokens)} more tokens. What does not fit becomes an ordinary memory.`}
      />
      <TextField label="Label (optional)" placeholder="stack" value={label} onChange={setLabel} />
    </FormDialog>
  );
}

function SummaryDialog({ block }: { block: Block }) {
  const [summary, setSummary] = useState(block.summary ?? "");
  return (
    <FormDialog
      title="Edit the summary"
      action="Save"
      disabled={summary === (block.summary ?? "")}
      onSubmit={() => updateBlock(block, { summary })}
      tell={{ message: `Saved the summary of ${block.name}` }}
    >
      <TextArea
        label="Summary"
        rows={7}
        value={summary}
        onChange={setSummary}
        hint="The curator leaves your own summary alone. Empty it to have the curator write one again."
      />
    </FormDialog>
  );
}
