import { Activity, Box, Plus } from "lucide-react";
import type { Block } from "../api/client";
import { useCurrentBlock } from "../blocks/block";
import { NewBlockDialog } from "../blocks/NewBlockDialog";
import { NewMemoryDialog } from "../items/NewMemoryDialog";
import { StatusDialog } from "../service/StatusDialog";
import { useCommands } from "./commands";
import { openDialog } from "./dialogs";
import { href, navigate } from "./router";

export const openNewMemory = (block: Block) =>
  openDialog((close) => <NewMemoryDialog initial={block} onClose={close} />);
export const openStatus = () => openDialog((close) => <StatusDialog onClose={close} />);
export const openNewBlock = () =>
  openDialog((close) => <NewBlockDialog onCreated={(id) => navigate(href("blocks", id))} onClose={close} />);

export function FrameCommands() {
  const block = useCurrentBlock();
  useCommands([
    block && { title: "New memory", icon: Plus, keys: "mod+n", run: () => openNewMemory(block) },
    { title: "New Block", icon: Box, run: openNewBlock },
    { title: "Show status", icon: Activity, run: openStatus },
  ]);
  return null;
}
