import { Activity, Box, Keyboard, Plus, Undo2 } from "lucide-react";
import { undo } from "../api/undo";
import { useCurrentBlock } from "../blocks/block";
import { openNewBlock } from "../blocks/NewBlockDialog";
import { openNewMemory } from "../items/NewMemoryDialog";
import { openPalette } from "../palette/Palette";
import { openShortcuts } from "../palette/Shortcuts";
import { openStatus } from "../service/StatusDialog";
import { useCommands } from "./commands";

export function FrameCommands() {
  const block = useCurrentBlock();
  useCommands([
    block && { title: "New memory", icon: Plus, keys: "mod+n", run: () => openNewMemory(block) },
    // A browser keeps Ctrl+N for itself.
    block && { title: "New memory", keys: "n", keysOnly: true, run: () => openNewMemory(block) },
    { title: "New Block", icon: Box, run: openNewBlock },
    { title: "Undo the last change", icon: Undo2, keys: "mod+z", run: () => undo() },
    { title: "Show status", icon: Activity, run: openStatus },
    { title: "Keyboard shortcuts", icon: Keyboard, keys: "?", run: openShortcuts },
    { title: "Search and commands", keys: "mod+k", keysOnly: true, run: openPalette },
    { title: "Back", keys: "mod+[", keysOnly: true, run: () => history.back() },
    { title: "Forward", keys: "mod+]", keysOnly: true, run: () => history.forward() },
  ]);
  return null;
}
