import { useState } from "react";
import { parseDay, spellDay } from "../lib/days";
import { TextField } from "./Field";

interface Props {
  label: string;
  value: number;
  onChange: (day: number) => void;
}

/** It keeps a half-typed date to itself. */
export function DayField({ label, value, onChange }: Props) {
  const [typed, setTyped] = useState<string>();
  const change = (spelt: string) => {
    const day = parseDay(spelt);
    setTyped(day === undefined ? spelt : undefined);
    if (day !== undefined) onChange(day);
  };
  return (
    <span className="day-field">
      <TextField
        inline
        type="date"
        max="2999-12-31"
        label={label}
        value={typed ?? spellDay(value)}
        onChange={change}
        onBlur={() => setTyped(undefined)}
      />
    </span>
  );
}
