import { Lock } from "lucide-react";
import { act } from "../api/act";
import { useStatus } from "../api/queries";
import { useCommands } from "../frame/commands";
import { fullDate } from "../lib/format";
import { SelectRow } from "../settings/rows";
import { Button } from "../ui/Button";
import { Badge } from "../ui/Marks";
import { Page, Row, Section } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import {
  openRecoveryKey,
  openRemovePassphrase,
  openReplaceRecoveryKey,
  openRotate,
  openSetPassphrase,
} from "./KeyDialogs";
import { hasPassphrase, type Keys, lock } from "./keys";
import "./keys.css";

const idleTimes: [string, string][] = [
  ["off", "Never"],
  ["5m", "After 5 minutes"],
  ["15m", "After 15 minutes"],
  ["1h", "After an hour"],
  ["8h", "After 8 hours"],
];

const protection: Record<string, string> = {
  passphrase: "Cairn asks for it at every start, and after each lock.",
  keychain: "The key is in your keychain, so anyone who is signed in as you can unlock the vault.",
  "key-file": "The key is in a file beside the vault, which is no protection against a stolen disk or backup.",
};

export function KeysScreen() {
  return (
    <Page title="Keys">
      <Loaded query={useStatus()} what="your keys">
        {({ keys }) => (
          <>
            <Unlocking keys={keys} />
            <Recovery keys={keys} />
            <Section title="Encryption">
              <div className="card">
                <Row
                  title="Encryption key"
                  note={
                    keys.rotated_at
                      ? `Changed on ${fullDate(keys.rotated_at)}.`
                      : "Change it if a copy of it may have leaked."
                  }
                >
                  <Button onClick={() => openRotate(keys)}>Change the key…</Button>
                </Row>
              </div>
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Unlocking({ keys }: { keys: Keys }) {
  return (
    <Section
      title="Lock"
      actions={
        <Button icon={Lock} onClick={() => act(lock)}>
          Lock now
        </Button>
      }
      note="While the vault is locked, nobody can read it and no tool can use it."
    >
      <div className="card">
        <Row title={hasPassphrase(keys) ? "Passphrase" : "No passphrase"} note={protection[keys.kind]}>
          {hasPassphrase(keys) && <Button onClick={() => openRemovePassphrase(keys)}>Remove…</Button>}
          <Button onClick={() => openSetPassphrase(keys)}>{hasPassphrase(keys) ? "Change…" : "Set one…"}</Button>
        </Row>
        <SelectRow
          name="lock-after"
          title="Lock when idle"
          note="When neither you nor an AI tool has used it."
          options={idleTimes}
        />
      </div>
    </Section>
  );
}

function Recovery({ keys }: { keys: Keys }) {
  const saved = keys.recovery_saved_at;
  return (
    <Section title="Recovery" note="The way back in after a forgotten passphrase, a lost keychain or a lost computer.">
      <div className="card">
        <Row title="Recovery key" note={saved ? `Saved on ${fullDate(saved)}.` : "Print it, or save it elsewhere."}>
          {!saved && <Badge tone="warning">Not saved</Badge>}
          <Button variant={saved ? undefined : "primary"} onClick={() => act(() => openRecoveryKey(keys))}>
            Show…
          </Button>
        </Row>
        <Row
          title="Replace the recovery key"
          note={
            keys.recovery_exposed
              ? "An old backup of Cairn’s folder could give it away. Replace it if you may have such a backup."
              : "If someone else may have seen it."
          }
        >
          {keys.recovery_exposed && <Badge tone="warning">Advised</Badge>}
          <Button onClick={() => openReplaceRecoveryKey(keys)}>Replace…</Button>
        </Row>
      </div>
    </Section>
  );
}

export function LockCommand() {
  useCommands([{ title: "Lock the vault", icon: Lock, keys: "mod+shift+l", run: () => act(lock) }]);
  return null;
}
