import { Check, Plus } from "lucide-react";
import { useState } from "react";
import { useKnownTools } from "../api/machine";
import { useRepositoriesBlock } from "../sources/repositories";
import { Choice } from "../ui/Choice";
import { type Access, type Grant, useGrantsHeld, useOpenBlocks } from "./clients";
import "./AccessFields.css";

function accessIn(held: Grant[]): Access {
  const [right = "read", another] = new Set(held.map((grant) => grant.right));
  return { blocks: held.map((grant) => grant.block), right: another ? "mixed" : right };
}

/**
 * For a client that has access, it starts from that. For any other it starts from the least that is useful: the active
 * Block, those that go everywhere and, for a tool that works on code, the history of repositories. What the user has
 * picked for such a client stays picked for the next.
 */
export function useAccess(client?: string): [Access, (access: Access) => void] {
  const codes = useKnownTools().data?.tools.some((tool) => tool.id === client && tool.codes);
  const repositories = useRepositoriesBlock();
  const usual = useOpenBlocks()
    .filter((block) => block.active || block.everywhere || (codes && block.name === repositories))
    .map((block) => block.name);
  const held = useGrantsHeld(client);
  const start: Access = held.length ? accessIn(held) : { blocks: usual, right: "write" };
  const whose = held.length ? client : undefined;
  const [changes, setChanges] = useState<Partial<Access> & { whose?: string }>({});
  const picked = changes.whose === whose ? changes : {};
  const shown = { blocks: picked.blocks ?? start.blocks, right: picked.right ?? start.right };
  const change = ({ blocks, right }: Access) =>
    setChanges({ whose, right, blocks: blocks === shown.blocks ? picked.blocks : blocks });
  return [shown, change];
}

interface Props {
  access: Access;
  onChange: (access: Access) => void;
  /** A Block that is asked about apart. */
  without?: string;
  /** What the client has now. */
  held?: Grant[];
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

export function AccessFields({ access, onChange, without, held = [] }: Props) {
  const rights: [Access["right"], string][] = [
    ["write", "Read and write"],
    ["read", "Read only"],
  ];
  if (accessIn(held).right === "mixed") rights.push(["mixed", "Unchanged"]);
  return (
    <div className="access-fields">
      <span className="soft">Blocks</span>
      <BlockChips label="Blocks that it may use" access={access} onChange={onChange} without={without} />
      <span className="soft">Access</span>
      <Choice
        label="Access"
        options={rights}
        value={access.right}
        onChange={(right) => onChange({ ...access, right })}
      />
    </div>
  );
}
