import { type ReactNode, useState } from "react";
import { TextField } from "../ui/Field";

const shortestPassphrase = 8;

interface Props {
  label?: string;
  hint?: ReactNode;
  autoFocus?: boolean;
  value: string;
  onChange: (value: string) => void;
}

export function PassphraseField({ label = "Passphrase", ...field }: Props) {
  return <TextField type="password" dir="ltr" label={label} {...field} />;
}

/** A new passphrase, typed twice. It is `chosen` once both agree and are long enough. */
export function useNewPassphrase(label = "New passphrase") {
  const [first, setFirst] = useState("");
  const [again, setAgain] = useState("");
  return {
    chosen: first === again && [...first.trim()].length >= shortestPassphrase ? first : undefined,
    fields: (
      <>
        <PassphraseField
          label={label}
          hint={`At least ${shortestPassphrase} characters. Four or five unrelated words make a good one.`}
          value={first}
          onChange={setFirst}
        />
        <PassphraseField
          label={`${label}, again`}
          hint={again && again !== first && <span className="form-error">The two differ.</span>}
          value={again}
          onChange={setAgain}
        />
      </>
    ),
  };
}
