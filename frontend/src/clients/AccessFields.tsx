import { Check, Plus } from "lucide-react";
import { useState } from "react";
import { Choice } from "../ui/Choice";
import { type Access, useOpenBlocks } from "./clients";
import "./AccessFields.css";

/** It starts from the least that is useful: the active Block, and those that go everywhere. */
export function useAccess() {
  const blocks = useOpenBlocks().filter((block) => block.active || block.everywhere);
  return useState<Access>({ blocks: blocks.map((block) => block.name), right: "write" });
}

interface Props {
  access: Access;
  onChange: (access: Access) => void;
}

function BlockChips({ access, onChange, label }: Props & { label: string }) {
  const toggle = (name: string, on: boolean) =>
    onChange({ ...access, blocks: on ? [...access.blocks, name] : access.blocks.filter((other) => other !== name) });
  return (
    <fieldset className="chips" aria-label={label}>
      {useOpenBlocks().map(({ id, name }) => (
        <label key={id} className="chip">
          <input
            type="checkbox"
            checked={access.blocks.includes(name)}
            onChange={(event) => toggle(name, event.target.checked)}
          />
          {access.blocks.includes(name) ? <Check /> : <Plus />}
          <span className="truncated">{name}</span>
        </label>
      ))}
    </fieldset>
  );
}

export function AccessFields({ access, onChange }: Props) {
  return (
    <div className="access-fields">
      <span className="soft">Blocks</span>
      <BlockChips label="Blocks that it may use" access={access} onChange={onChange} />
      <span className="soft">Access</span>
      <Choice
        label="Access"
        options={[
          ["write", "Read and write"],
          ["read", "Read only"],
        ]}
        value={access.right}
        onChange={(right) => onChange({ ...access, right })}
      />
    </div>
  );
}
