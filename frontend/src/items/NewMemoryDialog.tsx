import { type KeyboardEvent, useState } from "react";
import { api, type Block, result, type Schemas } from "../api/client";
import { useBlockList } from "../api/queries";
import { nameOption } from "../blocks/block";
import { openDialog } from "../frame/dialogs";
import { Select, TextArea } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { redactionNote, typeOptions } from "./item";

interface Props {
  initial: Block;
  draft?: string;
}

export const openNewMemory = (block: Block, draft?: string) =>
  openDialog(<NewMemoryDialog initial={block} draft={draft} />);

function NewMemoryDialog({ initial, draft = "" }: Props) {
  const blocks = useBlockList().filter((block) => !block.archived_at || block.id === initial.id);
  const [text, setText] = useState(draft);
  const [block, setBlock] = useState(initial.name);
  const [type, setType] = useState("fact");
  return (
    <FormDialog
      title="New memory"
      action="Remember"
      note="Enter saves. Shift Enter starts a line."
      disabled={!text.trim()}
      onSubmit={() => result(api.POST("/v1/memories", { body: { text, block, type } }))}
      tell={outcomeOf}
    >
      <TextArea
        inline
        label="Text"
        placeholder="One thing that your AI tools should know, such as “We chose Postgres for billing”"
        rows={4}
        value={text}
        onChange={setText}
        onKeyDown={submitOnEnter}
      />
      <div className="field-row">
        <Select label="Block" options={blocks.map(nameOption)} value={block} onChange={setBlock} />
        <Select label="Type" options={typeOptions} value={type} onChange={setType} />
      </div>
    </FormDialog>
  );
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  // WebKit ends a composition before the Enter that confirms it, which then has only this key code to show for it.
  if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  // The form would take Ctrl with Enter as a second request.
  event.stopPropagation();
  event.currentTarget.form?.requestSubmit();
}

function outcomeOf({ action, block, redacted }: Schemas["Remembered"]) {
  const removed = redactionNote(redacted);
  return action === "duplicate"
    ? { message: `Already in ${block}`, detail: removed ?? "Nothing was added." }
    : { message: `Remembered in ${block}`, detail: removed };
}
