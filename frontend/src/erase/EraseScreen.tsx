import { type SyntheticEvent, useState } from "react";
import { useBlockList, useDeletedBlocks } from "../api/queries";
import { fullDate } from "../lib/format";
import { useIngests } from "../sources/imports";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { Checkbox, TextField } from "../ui/Field";
import { Menu } from "../ui/Menu";
import { Page, Row, Section } from "../ui/Page";
import { openErase } from "./EraseDialog";
import { Receipts } from "./Receipts";

export function EraseScreen({ id }: { id: string }) {
  return (
    <Page title="Erase">
      <Words />
      <Places />
      <Receipts open={id} />
    </Page>
  );
}

function Words() {
  const [kind, setKind] = useState<"person" | "phrase">("person");
  const [target, setTarget] = useState("");
  const [others, setOthers] = useState("");
  const [inside, setInside] = useState(false);
  const preview = (event: SyntheticEvent) => {
    event.preventDefault();
    const aliases = others.split(/[,，、]/).filter((alias) => alias.trim());
    openErase({
      what: kind === "person" ? "everything about this person" : "everything with this phrase",
      aim: { kind, target, aliases, inside_words: inside },
      onErased: () => {
        setTarget("");
        setOthers("");
      },
    });
  };
  return (
    <Section
      title="Erase everything about…"
      note="It goes for good, from the vault and its snapshots. You see what would go first."
      actions={
        <Choice
          label="What to erase"
          options={{ person: "A person", phrase: "A phrase" }}
          value={kind}
          onChange={setKind}
        />
      }
    >
      <form className="card padded stack erase-form" autoComplete="off" onSubmit={preview}>
        <TextField
          label={kind === "person" ? "Name" : "Phrase"}
          hint="In every Block. Case, accents and spacing do not matter."
          value={target}
          onChange={setTarget}
        />
        <TextField
          label={kind === "person" ? "Other names" : "Other spellings"}
          hint={`With commas between them.${kind === "person" ? " Cairn adds the names that it knows them by." : ""}`}
          value={others}
          onChange={setOthers}
        />
        <div className="inline">
          <div className="grow">
            <Checkbox label="Inside longer words too" checked={inside} onChange={setInside} />
          </div>
          <Button type="submit" variant="primary" disabled={!target.trim()}>
            Preview…
          </Button>
        </div>
      </form>
    </Section>
  );
}

function Places() {
  const runs = useIngests() ?? [];
  const blocks = [...useBlockList(), ...useDeletedBlocks()];
  return (
    <Section
      title="Erase a Block or a source"
      note="To erase a memory, a message or a conversation, open it and choose Erase."
    >
      <div className="card">
        <Row title="A Block" note="With all that is in it. A deleted Block is only hidden until it is erased.">
          <Menu
            label="Choose a Block"
            items={blocks.map(({ id, name, deleted_at }) => ({
              title: name,
              note: deleted_at && `Deleted ${fullDate(deleted_at)}`,
              run: () => openErase({ what: name, aim: { kind: "block", target: id } }),
            }))}
          >
            Choose a Block
          </Menu>
        </Row>
        <Row title="A source" note="All that a file or a tool’s history brought in, and what was learnt from it.">
          {runs.length === 0 ? (
            <span className="soft">None yet</span>
          ) : (
            <Menu
              label="Choose a source"
              items={runs.map(({ id, label, started_at }) => ({
                title: label.split(/[/\\]/).at(-1) || "Unnamed",
                note: fullDate(started_at),
                run: () => openErase({ what: "this source", aim: { kind: "source", target: id } }),
              }))}
            >
              Choose a source
            </Menu>
          )}
        </Row>
      </div>
    </Section>
  );
}
