import { useEffect, useState } from "react";
import { ApiError } from "../api/client";
import type { ImportedBundle } from "../api/desktop";
import { counted } from "../lib/format";
import { Choice } from "../ui/Choice";
import { FormError } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { toast } from "../ui/Toasts";
import { importBundle, type Mode } from "./bundles";
import { ImportPreview } from "./ImportPreview";

const modes: Record<Mode, string> = {
  merge: "Adds what your Blocks lack. Where both sides changed a memory, you get a conflict to settle.",
  replace: "Replaces these Blocks with the bundle’s. A snapshot is taken first.",
  new: "Leaves your Blocks alone, and makes new ones.",
};

interface Props {
  input: File | string;
}

/** Not a query, which would read the whole bundle again at each change of the vault. */
function useDryRun(input: File | string, mode: Mode, secret: string) {
  const [outcome, setOutcome] = useState<{ preview?: ImportedBundle; error?: Error }>({});
  useEffect(() => {
    const outdated = new AbortController();
    setOutcome({});
    importBundle(input, { mode, secret, dry_run: true }, outdated.signal).then(
      (preview) => outdated.signal.aborted || setOutcome({ preview }),
      (error) => outdated.signal.aborted || setOutcome({ error }),
    );
    return () => outdated.abort();
  }, [input, mode, secret]);
  return outcome;
}

export function ImportDialog({ input }: Props) {
  const [mode, setMode] = useState<Mode>("merge");
  const [secret, setSecret] = useState("");
  const [typed, setTyped] = useState("");
  const { preview, error } = useDryRun(input, mode, secret);

  if (error instanceof ApiError && error.code === "denied" && error.message.includes("encrypted")) {
    return (
      <FormDialog
        key="secret"
        title="Open the bundle"
        action="Open"
        disabled={!typed || typed === secret}
        onSubmit={async () => setSecret(typed)}
        staysOpen
      >
        <TextField
          label="Passphrase or private key"
          type="password"
          hint="The bundle is encrypted. No readable copy of it is written to disk."
          value={typed}
          onChange={setTyped}
        />
        {secret && <FormError error={new Error("That does not open it.")} />}
      </FormDialog>
    );
  }
  const submit = async () => {
    const done = await importBundle(input, { mode, secret, dry_run: false });
    const added = `${counted(done.memories, "memory", "memories")} and ${counted(done.messages, "message")}`;
    toast({ message: `Imported ${added}` });
  };
  return (
    <FormDialog
      title="Import a bundle"
      action={mode === "replace" ? "Replace" : "Import"}
      danger={mode === "replace"}
      disabled={!preview}
      onSubmit={submit}
    >
      <Choice
        label="How to import it"
        options={{ merge: "Merge", replace: "Replace", new: "New Blocks" }}
        value={mode}
        onChange={setMode}
      />
      <p className="soft">{modes[mode]}</p>
      {preview ? <ImportPreview preview={preview} /> : !error && <progress aria-label="Verifying the bundle" />}
      <FormError error={error ?? null} />
    </FormDialog>
  );
}
