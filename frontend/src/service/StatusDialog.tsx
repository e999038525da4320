import type { Status } from "../api/client";
import { useStatus } from "../api/queries";
import { openDialog } from "../frame/dialogs";
import { count, counted, fullTime, size } from "../lib/format";
import { Dialog, FormError } from "../ui/Dialog";
import { Caution } from "../ui/Marks";
import { progressOf } from "./progress";
import "./status.css";

export const openStatus = () => openDialog(<StatusDialog />);

function StatusDialog() {
  const { data: status, error } = useStatus();
  return (
    <Dialog title="Status">
      <div className="dialog-body selectable">
        <FormError error={error} />
        {status?.warnings.map((warning) => (
          <Caution key={warning}>{warning}</Caution>
        ))}
        {status && (
          <dl className="facts">
            <dt>Search</dt>
            <dd>{describeSearch(status)}</dd>
            <dt>Index</dt>
            <dd>
              {counted(status.index.items, "item")}, {count(status.index.embedded)} of them searchable by meaning
            </dd>
            <dt>Active Block</dt>
            <dd>{status.active_block}</dd>
            <dt>Vault</dt>
            <dd>
              {status.vault.path} ({size(status.vault.bytes)}, encrypted)
            </dd>
            <dt>Key</dt>
            <dd>{keyPlaces[status.vault.key] ?? status.vault.key}</dd>
            <dt>Service</dt>
            <dd>
              Version {status.version}, process {status.pid}, since {fullTime(status.started)}
            </dd>
          </dl>
        )}
      </div>
    </Dialog>
  );
}

const keyPlaces: Record<string, string> = {
  passphrase: "Protected by your passphrase",
  keychain: "In the system keychain",
  "key-file": "In a file beside the vault",
};

function describeSearch(status: Status): string {
  const { state, model, reason } = status.embedder;
  if (state === "ready") return `By words and by meaning, with ${model}`;
  if (state === "off") return `By words only, with no model. ${reason}`;
  return state === "unavailable" ? "By words only" : `By words for now. ${progressOf(status)?.label}…`;
}
