import { type ComponentProps, useState } from "react";
import { act } from "../api/act";
import { api, at, type Block, result, type Schemas } from "../api/client";
import { EraseBlockRow, MessageLimitRow } from "../erase/BlockRows";
import { ask } from "../frame/ask";
import { href, navigate } from "../frame/router";
import { type Visibility, visibilityNotes, visibilityOptions } from "../memory/access";
import { Button } from "../ui/Button";
import { Select, Switch, TextField } from "../ui/Field";
import { Badge } from "../ui/Marks";
import { Column, Row, Section } from "../ui/Page";
import { ArchiveRow } from "./Archiving";
import { activate, contentsOf, updateBlock } from "./block";
import { setCoreLimit } from "./coreLimit";

export function BlockSettings({ block }: { block: Block }) {
  const set = (fields: Schemas["UpdateBlockRequest"]) => act(() => updateBlock(block, fields));

  if (block.archived_at)
    return (
      <Column label="Settings">
        <PuttingAway block={block} />
      </Column>
    );
  return (
    <Column label="Settings">
      <Section title="About">
        <div className="card">
          <Row title="Name">
            <SavedField label="Name" value={block.name} onSave={(name) => set({ name })} />
          </Row>
          <Row title="Description" note="Tools read it to choose the right Block.">
            <SavedField
              label="Description"
              wide
              value={block.description}
              onSave={(description) => set({ description })}
            />
          </Row>
        </div>
      </Section>
      <Section title="In your AI tools">
        <div className="card">
          <Row
            title="Active Block"
            note="Tools that have access use the active Block, unless their project has another."
          >
            {block.active ? (
              <Badge tone="accent">Active</Badge>
            ) : (
              <Button onClick={() => activate(block)}>Make active</Button>
            )}
          </Row>
          <Row
            title="Attach everywhere"
            note="Tools that have access also search it while they use another Block. Good for “about me”."
          >
            <Switch label="Attach everywhere" checked={block.everywhere} onChange={(on) => set({ everywhere: on })} />
          </Row>
          <Row
            title="Core limit"
            note="In tokens, each about three quarters of a word. Entries that no longer fit become ordinary memories."
          >
            <SavedField
              label="Core limit"
              type="number"
              min={0}
              required
              value={String(block.core_cap)}
              onSave={(cap) => setCoreLimit(block, Number(cap))}
            />
          </Row>
        </div>
      </Section>
      <Section title="Privacy">
        <div className="card">
          <Row title="Visibility of new memories" note={visibilityNotes[block.visibility as Visibility]}>
            <Select
              inline
              label="Visibility of new memories"
              options={visibilityOptions}
              value={block.visibility as Visibility}
              onChange={(choice) => set({ visibility: choice })}
            />
          </Row>
          <Row title="Personal data" note="Emails, phone numbers and the like, in what is saved from now on.">
            <Select
              inline
              label="Personal data"
              options={{ keep: "Keep it", redact: "Remove it", refuse: "Refuse the text" }}
              value={block.personal_data}
              onChange={(choice) => set({ personal_data: choice })}
            />
          </Row>
          <MessageLimitRow block={block} />
          <Row
            title="Allow a model server"
            note="If the curator uses a server that you named in Settings, it may send this Block’s text there."
          >
            <Switch label="Allow a model server" checked={block.endpoint} onChange={(on) => set({ endpoint: on })} />
          </Row>
        </div>
      </Section>
      <PuttingAway block={block} />
    </Column>
  );
}

function PuttingAway({ block }: { block: Block }) {
  return (
    <div className="card">
      <ArchiveRow block={block} />
      <Row title="Delete this Block" note={`It holds ${contentsOf(block).replace(" · ", " and ")}.`}>
        <Button variant="danger" onClick={() => askToDelete(block)}>
          Delete…
        </Button>
      </Row>
      <EraseBlockRow block={block} />
    </div>
  );
}

type SavedFieldProps = {
  label: string;
  value: string;
  wide?: boolean;
  onSave: (value: string) => Promise<boolean>;
} & Pick<ComponentProps<"input">, "type" | "min" | "required">;

/** Saves on Enter or on leaving it. What is refused stays to be corrected, and Escape drops it. */
function SavedField({ value, wide, onSave, ...rest }: SavedFieldProps) {
  const [draft, setDraft] = useState<string>();
  const save = async (input: HTMLInputElement) => {
    if (draft === undefined || !input.validity.valid) return;
    if (draft === value || (await onSave(draft))) setDraft(undefined);
  };
  return (
    <TextField
      inline
      {...rest}
      style={wide ? { width: "50%" } : undefined}
      value={draft ?? value}
      onChange={setDraft}
      onBlur={(event) => save(event.currentTarget)}
      onKeyDown={(event) => {
        if (event.key === "Enter" && event.currentTarget.reportValidity()) save(event.currentTarget);
        if (event.key === "Escape") setDraft(undefined);
      }}
    />
  );
}

function askToDelete({ id, name }: Block) {
  ask({
    title: `Delete ${name}?`,
    text: "All that it holds is hidden, and every tool loses its access. Undo brings back both. Restoring it later brings back only the contents.",
    action: "Delete the Block",
    danger: true,
    async onSubmit() {
      const deleted = await result(api.DELETE("/v1/blocks/{ref}", at(id)));
      navigate(href("home"), { replace: true });
      return deleted;
    },
  });
}
