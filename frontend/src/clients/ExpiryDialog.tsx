import { useState } from "react";
import { dayOf, endOfDay, parseDay, spellDay, today } from "../lib/days";
import { fullTime } from "../lib/format";
import { Select, TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { type Client, type Grant, grantOn, setRight } from "./clients";

const hourMs = 3_600_000;
const terms: [hours: string, label: string][] = [
  ["1", "In an hour"],
  ["24", "In a day"],
  ["168", "In a week"],
  ["720", "In 30 days"],
  ["day", "On a date"],
  ["never", "Never"],
];

interface Props {
  client: string;
  title: string;
  grant: Grant;
}

export function ExpiryDialog({ client, title, grant }: Props) {
  const { block, right, expires_at, expired } = grant;
  const [term, setTerm] = useState("168");
  const [date, setDate] = useState(spellDay(expires_at && !expired ? dayOf(expires_at) : today()));
  const day = parseDay(date);

  function chosenEnd(): string | undefined {
    if (term === "day") return endOfDay(day ?? today());
    return term === "never" ? undefined : new Date(Date.now() + Number(term) * hourMs).toISOString();
  }
  const tell = (changed: Client) => {
    const end = grantOn(changed, block)?.expires_at;
    return { message: `${title} can use ${block} until ${end ? fullTime(end) : "you revoke it"}` };
  };

  return (
    <FormDialog
      title={`Time limit for ${title} on ${block}`}
      action="Save"
      disabled={term === "day" && day === undefined}
      onSubmit={() => setRight(client, block, right, chosenEnd())}
      tell={tell}
    >
      <Select label="Access ends" options={terms} hint={expiryNote(grant)} value={term} onChange={setTerm} />
      {term === "day" && (
        <TextField
          label="Last day"
          type="date"
          min={spellDay(today())}
          max="2999-12-31"
          value={date}
          onChange={setDate}
        />
      )}
    </FormDialog>
  );
}

export function expiryNote({ expires_at, expired }: Grant): string | undefined {
  return expires_at && `${expired ? "Expired" : "Until"} ${fullTime(expires_at)}`;
}
