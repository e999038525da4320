import { useState } from "react";
import { useClients, useClientTitle } from "../clients/clients";
import { Checkbox, Select, TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { alsoChanged, setAccess, type Visibility, visibilityNotes, visibilityOptions } from "./access";
import { tellOfEchoes } from "./echoes";
import type { Memory } from "./queries";

const without = (names: string[], others: string[]) => names.filter((name) => !others.includes(name));

export function AccessDialog({ memory }: { memory: Memory }) {
  const titleOf = useClientTitle();
  const { id, audience = [], denied_clients: wasDenied = [], sealed: wasSealed = false } = memory;
  const [visibility, setVisibility] = useState(memory.visibility as Visibility);
  const [members, setMembers] = useState(audience.join(", "));
  const [denied, setDenied] = useState(wasDenied);
  const [sealed, setSealed] = useState(wasSealed);
  const known = useClients().data?.map((client) => client.name) ?? [];
  const clients = [...known, ...without(wasDenied, known)];

  function save() {
    const named = members.split(",").filter((name) => visibility === "shared" && name.trim());
    const [deny, allow] = [without(denied, wasDenied), without(wasDenied, denied)];
    return setAccess(id, {
      visibility,
      audience: named,
      deny,
      allow,
      sealed: sealed === wasSealed ? undefined : sealed,
    });
  }

  return (
    <FormDialog
      title="Who can get this memory"
      action="Save"
      onSubmit={save}
      tell={(done) => ({
        message: "Access saved",
        detail: alsoChanged(done),
        ...tellOfEchoes(done.echoes ? [done.echoes] : []),
      })}
    >
      <Select
        label="Visibility"
        options={visibilityOptions}
        hint={visibilityNotes[visibility]}
        value={visibility}
        onChange={setVisibility}
      />
      {visibility === "shared" && (
        <TextField label="Only these members" placeholder="All members" value={members} onChange={setMembers} />
      )}
      {clients.length > 0 && (
        <fieldset className="access-choices">
          <legend>Keep it from</legend>
          {clients.map((name) => (
            <Checkbox
              key={name}
              label={titleOf(name)}
              disabled={sealed}
              checked={sealed || denied.includes(name)}
              onChange={(on) => setDenied(on ? [...denied, name] : without(denied, [name]))}
            />
          ))}
          <p className="soft">Such a tool also loses the messages that said it, and what came from it.</p>
        </fieldset>
      )}
      <div className="access-choices">
        <Checkbox label="Seal it" checked={sealed} onChange={setSealed} />
        <p className="soft">It is hidden from every tool, the curator and search. Only you can show it.</p>
      </div>
    </FormDialog>
  );
}
