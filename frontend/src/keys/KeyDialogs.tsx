import { type ReactNode, useState } from "react";
import { api, result } from "../api/client";
import { openDialog } from "../frame/dialogs";
import { Checkbox } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Caution } from "../ui/Marks";
import { toast } from "../ui/Toasts";
import { PassphraseField, useNewPassphrase } from "./fields";
import { hasPassphrase, type Keys } from "./keys";
import { showRecoveryKey } from "./RecoveryKeyDialog";

interface ProofProps {
  keys: Keys;
  title: string;
  action: string;
  danger?: boolean;
  /** The toast afterwards. */
  done?: string;
  onSubmit: (passphrase: string) => Promise<unknown>;
  children: ReactNode;
}

/** Confirms a change of keys, with the passphrase if the vault has one. */
function ProofDialog({ keys, done, onSubmit, children, ...dialog }: ProofProps) {
  const [passphrase, setPassphrase] = useState("");
  return (
    <FormDialog
      {...dialog}
      disabled={hasPassphrase(keys) && !passphrase}
      onSubmit={() => onSubmit(passphrase)}
      tell={done ? { message: done } : undefined}
    >
      <p>{children}</p>
      {hasPassphrase(keys) && <PassphraseField value={passphrase} onChange={setPassphrase} />}
    </FormDialog>
  );
}

const confirm = (props: ProofProps) => openDialog(<ProofDialog {...props} />);

export const openRemovePassphrase = (keys: Keys) =>
  confirm({
    keys,
    title: "Remove the passphrase",
    action: "Remove",
    danger: true,
    done: "Passphrase removed",
    onSubmit: (passphrase) => result(api.POST("/v1/keys/passphrase/remove", { body: { passphrase } })),
    children:
      "The key goes in your keychain, or in a file if there is no keychain. The vault then opens without asking.",
  });

export const openRotate = (keys: Keys) =>
  confirm({
    keys,
    title: "Change the encryption key",
    action: "Change the key",
    done: "The vault is encrypted with a new key",
    onSubmit: (passphrase) => result(api.POST("/v1/keys/rotate", { body: { passphrase } })),
    children: "The vault is encrypted again under a new key while your AI tools wait. Your recovery key stays valid.",
  });

export const openReplaceRecoveryKey = (keys: Keys) =>
  confirm({
    keys,
    title: "Replace the recovery key",
    action: "Replace",
    danger: true,
    onSubmit: async (passphrase) => {
      await result(api.POST("/v1/keys/rotate", { body: { passphrase, new_recovery_key: true } }));
      await showRecoveryKey(passphrase);
    },
    children: "The old key stops opening the vault. Keep it only for snapshots that Cairn cannot reach.",
  });

export async function openRecoveryKey(keys: Keys) {
  if (!hasPassphrase(keys)) return showRecoveryKey("");
  confirm({
    keys,
    title: "Show the recovery key",
    action: "Show",
    onSubmit: showRecoveryKey,
    children: "It can reset your passphrase, so Cairn asks for that first.",
  });
}

export const openSetPassphrase = (keys: Keys) => openDialog(<SetPassphrase keys={keys} />);

function SetPassphrase({ keys }: { keys: Keys }) {
  const [passphrase, setPassphrase] = useState("");
  const [renew, setRenew] = useState(false);
  const { chosen, fields } = useNewPassphrase();
  const changes = hasPassphrase(keys);
  const submit = async () => {
    const body = { passphrase, new_passphrase: chosen, new_recovery_key: renew };
    const after = await result(api.POST("/v1/keys/passphrase", { body }));
    toast({ message: changes ? "Passphrase changed" : "Passphrase set" });
    if (!after.recovery_saved_at) await showRecoveryKey(chosen ?? "");
  };
  return (
    <FormDialog
      title={changes ? "Change the passphrase" : "Set a passphrase"}
      action={changes ? "Change" : "Set passphrase"}
      disabled={!chosen || (changes && !passphrase)}
      onSubmit={submit}
    >
      {changes ? (
        <PassphraseField label="Current passphrase" value={passphrase} onChange={setPassphrase} />
      ) : (
        <Caution>Cairn will ask for it at every start. If you forget it, only the recovery key gets you in.</Caution>
      )}
      {fields}
      <Checkbox label="Also replace the recovery key" checked={renew} onChange={setRenew} />
    </FormDialog>
  );
}
