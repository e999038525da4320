import { Check, Plus } from "lucide-react";
import { useState } from "react";
import { useKnownTools } from "../api/machine";
import { useRepositoriesBlock } from "../sources/repositories";
import { Choice } from "../ui/Choice";
import { type Access, type Right, useOpenBlocks } from "./clients";
import "./AccessFields.css";

/**
 * It starts from the least that is useful: the active Block, those that go everywhere and, for a tool that works on
 * code, the history of repositories. Blocks that the user has picked stay picked when the tool changes.
 */
export function useAccess(client?: string): [Access, (access: Access) => void] {
  const codes = useKnownTools().data?.tools.some((tool) => tool.id === client && tool.codes);
  const repositories = useRepositoriesBlock();
  const usual = useOpenBlocks()
    .filter((block) => block.active || block.everywhere || (codes && block.name === repositories))
    .map((block) => block.name);
  const [picked, setPicked] = useState<string[]>();
  const [right, setRight] = useState<Right>("write");
  const change = (access: Access) => {
    if (access.blocks !== usual) setPicked(access.blocks);
    setRight(access.right);
  };
  return [{ blocks: picked ?? usual, right }, change];
}

interface Props {
  access: Access;
  onChange: (access: Access) => void;
  /** A Block that is asked about apart. */
  without?: string;
}

function BlockChips({ access, onChange, without, label }: Props & { label: string }) {
  const blocks = useOpenBlocks().filter(({ name }) => name !== without);
  const toggle = (name: string, on: boolean) =>
    onChange({ ...access, blocks: on ? [...access.blocks, name] : access.blocks.filter((other) => other !== name) });
  return (
    <fieldset className="chips" aria-label={label}>
      {blocks.map(({ id, name }) => (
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

export function AccessFields({ access, onChange, without }: Props) {
  return (
    <div className="access-fields">
      <span className="soft">Blocks</span>
      <BlockChips label="Blocks that it may use" access={access} onChange={onChange} without={without} />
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
