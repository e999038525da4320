import { useMutation } from "@tanstack/react-query";
import { type SyntheticEvent, useState } from "react";
import type { ExportRequest } from "../api/desktop";
import { useBlockList } from "../api/queries";
import { idOption } from "../blocks/block";
import { useNewPassphrase } from "../keys/fields";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { FormError } from "../ui/Dialog";
import { Select, Switch, TextField } from "../ui/Field";
import { Row, Section } from "../ui/Page";
import { toast } from "../ui/Toasts";
import { type Format, saveExport } from "./bundles";

const formats: Record<Format, string> = {
  zip: "A zip of everything with its history, which Cairn can import and a browser can show.",
  markdown: "A linked note for each memory and conversation, ready for Obsidian.",
  csv: "A row for each current memory, for a spreadsheet.",
};

const everything: ExportRequest = {
  format: "zip",
  blocks: [],
  user: "",
  since: "",
  until: "",
  visibility: "",
  redact: false,
  passphrase: "",
  recipient: "",
};

type Lock = "none" | "passphrase" | "recipient";

const locks: Record<Lock, string> = {
  none: "Anyone who has the file can read it, sealed memories included.",
  passphrase: "Nothing opens it without the passphrase.",
  recipient: "Only the key’s owner can open it. They make the key with the free encryption tool “age”.",
};

export function ExportForm() {
  const [request, setRequest] = useState(everything);
  const [lock, setLock] = useState<Lock>("none");
  const passphrase = useNewPassphrase("Passphrase");
  const [recipient, setRecipient] = useState("");
  const blocks = useBlockList();
  const set = (change: Partial<ExportRequest>) => setRequest({ ...request, ...change });
  const text = (field: "user" | "since" | "until") => ({
    inline: true,
    value: request[field],
    onChange: (value: string) => set({ [field]: value }),
  });
  const secrets = {
    none: {},
    passphrase: { passphrase: passphrase.chosen ?? "" },
    recipient: { recipient: recipient.trim() },
  }[lock];
  const saving = useMutation({
    mutationFn: () => saveExport({ ...request, ...secrets }),
    onSuccess: (place) => place && toast({ message: "Exported", detail: place }),
  });
  const blocked = saving.isPending || Object.values(secrets).includes("");
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    if (!blocked) saving.mutate();
  };
  return (
    <Section title="Export" note="Save your memories to a file. It holds only what you choose here.">
      <form
        className="stack bundles-form"
        autoComplete="off"
        onSubmit={submit}
        onChange={() => saving.isError && saving.reset()}
      >
        <div className="card">
          <Row title="Format" note={formats[request.format]}>
            <Choice
              label="Format"
              options={{ zip: "Bundle", markdown: "Markdown", csv: "CSV" }}
              value={request.format}
              onChange={(format) => set({ format })}
            />
          </Row>
          <Row title="Block">
            <Select
              inline
              label="Block"
              options={[["", "All Blocks"], ...blocks.map(idOption)]}
              value={request.blocks[0] ?? ""}
              onChange={(id) => set({ blocks: id ? [id] : [] })}
            />
          </Row>
          <Row title="Visibility" note={request.visibility && "Memories only: messages are left out."}>
            <Select
              inline
              label="Visibility"
              options={{
                "": "Any",
                public: "Public",
                "org,public": "Organisation and public",
                "shared,org,public": "All but private",
                private: "Private",
              }}
              value={request.visibility}
              onChange={(visibility) => set({ visibility })}
            />
          </Row>
          <Row title="User" note="If your tools save for several people: one person’s memories and messages.">
            <TextField label="User" placeholder="Everyone" {...text("user")} />
          </Row>
          <Row title="Dates">
            <TextField label="From" type="date" max="2999-12-31" {...text("since")} />
            <span className="soft">to</span>
            <TextField label="Until" type="date" max="2999-12-31" {...text("until")} />
          </Row>
          <Row title="Remove personal data" note="Emails, phone numbers, addresses and the like.">
            <Switch label="Remove personal data" checked={request.redact} onChange={(redact) => set({ redact })} />
          </Row>
          <Row title="Encryption" note={locks[lock]}>
            <Select
              inline
              label="Encryption"
              options={{ none: "None", passphrase: "Passphrase", recipient: "Public key" }}
              value={lock}
              onChange={setLock}
            />
          </Row>
          {lock === "passphrase" && <div className="card-row bundles-passphrase">{passphrase.fields}</div>}
          {lock === "recipient" && (
            <Row title="Public key">
              <TextField inline label="Public key" placeholder="age1…" value={recipient} onChange={setRecipient} />
            </Row>
          )}
        </div>
        <FormError error={saving.error} />
        <div className="inline">
          <Button type="submit" variant="primary" disabled={blocked}>
            Export…
          </Button>
          {saving.isPending && <progress aria-label="Exporting" />}
        </div>
      </form>
    </Section>
  );
}
