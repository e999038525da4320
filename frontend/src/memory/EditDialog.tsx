import { useState } from "react";
import { useGet } from "../api/read";
import { typeOptions } from "../items/item";
import { FormError, Notice } from "../ui/Dialog";
import { Checkbox, Select, TextArea, TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { tellOfSaved } from "./effects";
import { type Memory, update } from "./queries";
import { Sealed } from "./Sealed";

/** Lists hold excerpts, so the whole text is read first. */
export function EditDialog({ id }: { id: string }) {
  const { data, error } = useGet("/v1/memories/{ref}", { path: { ref: id } }, { gcTime: 0 });
  if (data && !data.sealed) return <Form memory={data} />;
  return (
    (data || error) && <Notice title="Edit memory">{data ? <Sealed id={id} /> : <FormError error={error} />}</Notice>
  );
}

function Form({ memory }: { memory: Memory }) {
  const { text, type, core, tags = [], label = "", priority = 0 } = memory;
  const [before] = useState({ text, type, core, label, priority: String(priority), tags: tags.join(", ") });
  const [draft, setDraft] = useState(before);
  const field = <Key extends keyof typeof draft>(key: Key) => ({
    value: draft[key],
    onChange: (value: (typeof draft)[Key]) => setDraft({ ...draft, [key]: value }),
  });

  // Only what was edited is sent, so that what a client changed meanwhile stays.
  const edited = (Object.keys(draft) as (keyof typeof draft)[]).filter((key) => draft[key] !== before[key]);
  function save() {
    const newTags = draft.tags.split(",").map((tag) => tag.trim().replace(/^#/, ""));
    const all = { ...draft, priority: Number(draft.priority), tags: newTags };
    return update(memory.id, Object.fromEntries(edited.map((key) => [key, all[key]])));
  }

  return (
    <FormDialog
      title="Edit memory"
      action="Save"
      disabled={!edited.length || !draft.text.trim()}
      onSubmit={save}
      tell={(done) => tellOfSaved("Memory saved", done)}
    >
      <TextArea label="Text" rows={Math.min(14, 4 + Math.floor(text.length / 120))} {...field("text")} />
      <div className="field-row">
        <Select label="Type" options={typeOptions} {...field("type")} />
        <TextField label="Tags" placeholder="billing, infra" {...field("tags")} />
      </div>
      <Checkbox
        label="Keep in core, which tools are given every time"
        checked={draft.core}
        onChange={field("core").onChange}
      />
      {draft.core && (
        <div className="field-row">
          <TextField label="Label" placeholder="stack" {...field("label")} />
          <TextField
            label="Priority"
            type="number"
            hint="When core is full, the lowest leaves first."
            {...field("priority")}
          />
        </div>
      )}
    </FormDialog>
  );
}
