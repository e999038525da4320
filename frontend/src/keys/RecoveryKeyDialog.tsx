import { Download, Printer } from "lucide-react";
import { createPortal } from "react-dom";
import { act } from "../api/act";
import { api, result } from "../api/client";
import { openDialog } from "../frame/dialogs";
import { printPage, saveText } from "../lib/native";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Dialog, useClose } from "../ui/Dialog";
import type { RecoveryKey } from "./keys";

export async function showRecoveryKey(passphrase: string) {
  const shown = await result(api.POST("/v1/keys/recovery", { body: { passphrase } }));
  openDialog(<RecoveryKeyDialog shown={shown} />);
}

function RecoveryKeyDialog({ shown }: { shown: RecoveryKey }) {
  const onClose = useClose();
  const { recovery_key, sheet } = shown;
  const groups = recovery_key.split("-");
  const confirm = () =>
    act(() => result(api.POST("/v1/keys/recovery/saved", { body: { recovery_key } })), {
      message: "Recovery key noted as saved",
    });
  return (
    <Dialog title="Your recovery key">
      <div className="dialog-body">
        <p>
          It opens the vault and its snapshots when the passphrase, the keychain or this computer is gone. Nobody can
          give you another, so keep it on paper or in a password manager.
        </p>
        <p className="keys-recovery selectable">{`${groups.slice(0, 7).join("-")}\n${groups.slice(7).join("-")}`}</p>
        <div className="inline">
          <Button icon={Printer} onClick={printPage}>
            Print…
          </Button>
          <Button icon={Download} onClick={() => act(() => saveText("cairn-recovery-key.txt", sheet))}>
            Save…
          </Button>
          <CopyButton text={recovery_key} label="Copy the recovery key" />
        </div>
      </div>
      <div className="dialog-actions">
        <Button onClick={onClose}>Later</Button>
        <Button variant="primary" onClick={async () => (await confirm()) && onClose()}>
          I have saved it
        </Button>
      </div>
      {createPortal(<pre className="keys-sheet">{sheet}</pre>, document.body)}
    </Dialog>
  );
}
