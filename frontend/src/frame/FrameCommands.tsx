import { Activity, Box, Keyboard, Plus } from "lucide-react";
import type { Block } from "../api/client";
import { useCurrentBlock } from "../blocks/block";
import { NewBlockDialog } from "../blocks/NewBlockDialog";
import { NewMemoryDialog } from "../items/NewMemoryDialog";
import { openPalette } from "../palette/Palette";
import { Shortcuts } from "../palette/Shortcuts";
import { StatusDialog } from "../service/StatusDialog";
import { useCommands } from "./commands";
import { openDialog } from "./dialogs";
import { href, navigate } from "./router";

export const openNewMemory = (block: Block, draft?: string) =>
  openDialog((close) => <NewMemoryDialog initial={block} draft={draft} onClose={close} />);
const openShortcuts = () => openDialog((close) => <Shortcuts onClose={close} />);
export const openStatus = () => openDialog((close) => <StatusDialog onClose={close} />);
export const openNewBlock = () =>
  openDialog((close) => <NewBlockDialog onCreated={(id) => navigate(href("blocks", id))} onClose={close} />);

export function FrameCommands() {
  const block = useCurrentBlock();
  useCommands([
    block && { title: "New memory", icon: Plus, keys: "mod+n", run: () => openNewMemory(block) },
    // A browser keeps Ctrl+N for itself.
    block && { title: "New memory", keys: "n", keysOnly: true, run: () => openNewMemory(block) },
    { title: "New Block", icon: Box, run: openNewBlock },
    { title: "Show status", icon: Activity, run: openStatus },
    { title: "Keyboard shortcuts", icon: Keyboard, keys: "?", run: openShortcuts },
    { title: "Search and commands", keys: "mod+k", keysOnly: true, run: openPalette },
    { title: "Back", keys: "mod+[", keysOnly: true, run: () => history.back() },
    { title: "Forward", keys: "mod+]", keysOnly: true, run: () => history.forward() },
  ]);
  return null;
}
