import { type KeyboardEvent, type SyntheticEvent, useState } from "react";
import { api, type Block, result, type Schemas } from "../api/client";
import { useChange } from "../api/mutations";
import { useBlockList } from "../api/queries";
import { openDialog } from "../frame/dialogs";
import { capitalised } from "../lib/format";
import { Dialog, FormError } from "../ui/Dialog";
import { Select } from "../ui/Field";
import { type Toast, useToast } from "../ui/Toasts";
import { memoryTypes, redactionNote } from "./item";

interface Props {
  initial: Block;
  draft?: string;
  onClose: () => void;
}

export const openNewMemory = (block: Block, draft?: string) =>
  openDialog((close) => <NewMemoryDialog initial={block} draft={draft} onClose={close} />);

function NewMemoryDialog({ initial, draft = "", onClose }: Props) {
  const blocks = useBlockList().filter((block) => !block.archived_at || block.id === initial.id);
  const [text, setText] = useState(draft);
  const [block, setBlock] = useState(initial.name);
  const [type, setType] = useState("fact");
  const remember = useChange((body: Schemas["RememberRequest"]) => result(api.POST("/v1/memories", { body })));
  const toast = useToast();
  const canSave = text.trim() !== "" && !remember.isPending;

  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    if (!canSave) return;
    remember.mutate(
      { text, block, type },
      {
        onSuccess: (done) => {
          toast(outcomeOf(done));
          onClose();
        },
      },
    );
  };
  const onKeyDown = (event: KeyboardEvent) => {
    // WebKit ends a composition before the Enter that confirms it, which then has only this key code to show for it.
    const composing = event.nativeEvent.isComposing || event.keyCode === 229;
    if (event.key === "Enter" && !event.shiftKey && !composing) submit(event);
  };

  return (
    <Dialog title="New memory" onClose={onClose}>
      <form onSubmit={submit} autoComplete="off">
        <div className="dialog-body">
          <textarea
            className="input"
            aria-label="Text"
            placeholder="One thing that your AI tools should know, such as “We chose Postgres for billing”"
            rows={4}
            dir="auto"
            spellCheck={false}
            value={text}
            onChange={(event) => setText(event.target.value)}
            onKeyDown={onKeyDown}
          />
          <div className="field-row">
            <Select label="Block" options={blocks.map((b) => [b.name, b.name])} value={block} onChange={setBlock} />
            <Select
              label="Type"
              options={memoryTypes.map((t) => [t, capitalised(t)])}
              value={type}
              onChange={setType}
            />
          </div>
          <FormError error={remember.error} />
        </div>
        <div className="dialog-actions">
          <p className="soft">Enter saves. Shift Enter starts a line.</p>
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="button primary" disabled={!canSave}>
            Remember
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function outcomeOf({ action, block, redacted }: Schemas["Remembered"]): Toast {
  const removed = redactionNote(redacted);
  return action === "duplicate"
    ? { message: `Already in ${block}`, detail: removed ?? "Nothing was added." }
    : { message: `Remembered in ${block}`, detail: removed };
}
