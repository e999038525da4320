import { useMutation } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, result } from "../api/client";
import { useStatus } from "../api/queries";
import { Button } from "../ui/Button";
import { FormError } from "../ui/Dialog";
import { TextArea } from "../ui/Field";
import { Loaded, Placeholder } from "../ui/Placeholder";
import { PassphraseField, useNewPassphrase } from "./fields";
import { hasPassphrase, type Keys } from "./keys";
import "./keys.css";

/** What the window shows in place of a locked vault. */
export function UnlockScreen() {
  const [recovering, setRecovering] = useState(false);
  return (
    <>
      <h1 className="visually-hidden">Cairn</h1>
      <Loaded query={useStatus()} what="your vault">
        {({ keys }) => (
          <Placeholder icon={<Lock />} title="Your vault is locked">
            {recovering ? <Recover keys={keys} /> : <Unlock keys={keys} />}
            <Button variant="quiet" onClick={() => setRecovering(!recovering)}>
              {recovering ? "Back" : hasPassphrase(keys) ? "I forgot the passphrase" : "Use the recovery key"}
            </Button>
          </Placeholder>
        )}
      </Loaded>
    </>
  );
}

function Unlock({ keys }: { keys: Keys }) {
  const [passphrase, setPassphrase] = useState("");
  const asks = hasPassphrase(keys);
  return (
    <>
      <p className="selectable">
        {keys.problem ?? "Your AI tools cannot recall or save anything until you unlock it."}
      </p>
      <UnlockForm
        action={keys.problem ? "Try again" : "Unlock"}
        ready={!asks || passphrase !== ""}
        onSubmit={() => result(api.POST("/v1/unlock", { body: { passphrase } }))}
      >
        {asks && <PassphraseField autoFocus value={passphrase} onChange={setPassphrase} />}
      </UnlockForm>
    </>
  );
}

function Recover({ keys }: { keys: Keys }) {
  const [recovery_key, setKey] = useState("");
  const { chosen, fields } = useNewPassphrase();
  const resets = hasPassphrase(keys);
  return (
    <>
      <p>Type or paste the recovery key that you printed or saved. Case and dashes do not matter.</p>
      <UnlockForm
        action={resets ? "Reset and unlock" : "Unlock"}
        ready={recovery_key.trim() !== "" && (!resets || chosen !== undefined)}
        onSubmit={() =>
          resets
            ? result(api.POST("/v1/keys/passphrase", { body: { recovery_key, new_passphrase: chosen } }))
            : result(api.POST("/v1/unlock", { body: { recovery_key } }))
        }
      >
        <TextArea autoFocus label="Recovery key" rows={3} value={recovery_key} onChange={setKey} />
        {resets && fields}
      </UnlockForm>
    </>
  );
}

interface FormProps {
  action: string;
  ready: boolean;
  onSubmit: () => Promise<unknown>;
  children: ReactNode;
}

function UnlockForm({ action, ready, onSubmit, children }: FormProps) {
  // No copy of what was typed is kept once the screen has gone.
  const unlock = useMutation({ mutationFn: onSubmit, gcTime: 0 });
  const blocked = !ready || unlock.isPending;
  return (
    <form
      className="keys-unlock"
      autoComplete="off"
      onChange={() => unlock.isError && unlock.reset()}
      onSubmit={(event) => {
        event.preventDefault();
        if (!blocked) unlock.mutate();
        event.currentTarget.querySelector("input")?.select();
      }}
    >
      {children}
      <FormError error={unlock.error} />
      <Button type="submit" variant="primary" size="large" disabled={blocked}>
        {action}
      </Button>
    </form>
  );
}
