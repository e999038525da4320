import { Box, Plus, Tag, X } from "lucide-react";
import { useState } from "react";
import { useBlockList } from "../api/queries";
import { isOpen } from "../blocks/block";
import { warnOfRedaction } from "../blocks/redaction";
import type { Entry } from "../items/item";
import { useFacets } from "../list/entries";
import { matching, Picker } from "../palette/Picker";

interface MoveDialogProps {
  from: string[];
  onMove: (block: string) => void;
}

export function MoveDialog({ from, onMove }: MoveDialogProps) {
  const [typed, setTyped] = useState("");
  const blocks = useBlockList().filter((block) => isOpen(block) && from.some((name) => name !== block.name));
  const options = blocks.map((block) => ({
    title: block.name,
    icon: Box,
    note: block.description,
    run: () => warnOfRedaction([block], () => onMove(block.name)),
  }));
  return (
    <Picker
      label="Move to a Block"
      typed={typed}
      options={matching(options, typed)}
      empty={blocks.length ? "No Block has that name." : "There is no other Block. Create one first."}
      foot="Tools that can read that Block will be able to recall it. Links to what stays behind are cut."
      onType={setTyped}
    />
  );
}

interface TagDialogProps {
  targets: Pick<Entry, "block" | "tags">[];
  onChange: (change: { action: "tag" | "untag"; tag: string }) => void;
}

export function TagDialog({ targets, onChange }: TagDialogProps) {
  const [typed, setTyped] = useState("");
  const name = typed.trim().replace(/^#/, "");
  const known = useFacets(targets[0]?.block).data?.tags.map(({ value }) => value) ?? [];
  const held = [...new Set(targets.flatMap((target) => target.tags ?? []))];
  const missing = known.filter((tag) => !targets.every((target) => target.tags?.includes(tag)));
  const option = (action: "tag" | "untag", section: string, icon: typeof Tag) => (tag: string) => ({
    title: tag,
    section,
    icon,
    run: () => onChange({ action, tag }),
  });
  const isNew = name && ![...known, ...held].some((tag) => tag.toLowerCase() === name.toLowerCase());
  const options = [
    ...matching(missing.map(option("tag", "Add", Tag)), name),
    ...(isNew ? [option("tag", "Add a new tag", Plus)(name)] : []),
    ...matching(held.map(option("untag", "Remove", X)), name),
  ];
  return (
    <Picker
      label="Add or remove a tag"
      typed={typed}
      options={options}
      empty="Type a name for the first tag."
      onType={setTyped}
    />
  );
}
