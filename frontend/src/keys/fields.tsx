import { useState } from "react";
import { TextField } from "../ui/Field";

export const shortestPassphrase = 8;

interface Props {
  label?: string;
  hint?: string;
  autoFocus?: boolean;
  value: string;
  onChange: (value: string) => void;
}

export function PassphraseField({ label = "Passphrase", ...field }: Props) {
  return <TextField type="password" dir="ltr" label={label} {...field} />;
}

/** A new passphrase, typed twice. It is `chosen` once both agree and are long enough. */
export function useNewPassphrase() {
  const [first, setFirst] = useState("");
  const [again, setAgain] = useState("");
  const differ = again !== "" && !first.startsWith(again);
  return {
    chosen: first === again && [...first.trim()].length >= shortestPassphrase ? first : undefined,
    fields: (
      <>
        <PassphraseField
          label="New passphrase"
          hint={`At least ${shortestPassphrase} characters. Four or five unrelated words make a good one.`}
          value={first}
          onChange={setFirst}
        />
        <PassphraseField
          label="New passphrase, again"
          hint={differ ? "The two differ." : undefined}
          value={again}
          onChange={setAgain}
        />
      </>
    ),
  };
}
