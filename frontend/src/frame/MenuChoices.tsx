import { useBlocks } from "../api/queries";
import { useCurrentBlock } from "../blocks/block";
import { openNewBlock } from "../blocks/NewBlockDialog";
import { openNewMemory } from "../items/NewMemoryDialog";
import { useMenuChoice } from "../lib/native";
import { openStatus } from "../service/StatusDialog";
import { currentCommands } from "./commands";
import { navigate } from "./router";

const press = (keys: string) =>
  currentCommands()
    .find((command) => command.keys === keys)
    ?.run();

/** Carries out what is picked in the window's menu bar or the tray: an address, or one of a few names. */
export function MenuChoices() {
  const current = useCurrentBlock();
  const blocks = useBlocks();
  // A closed window loads nothing, so it may not know which Block is active by now.
  const quickAdd = async () => {
    const active = (await blocks.refetch()).data?.find((block) => block.active);
    if (active) openNewMemory(active);
  };
  const actions: Record<string, () => void> = {
    "new-memory": () => current && openNewMemory(current),
    "quick-add": quickAdd,
    "new-block": openNewBlock,
    status: openStatus,
    palette: () => press("mod+k"),
    undo: () => press("mod+z"),
    lock: () => press("mod+shift+l"),
    shortcuts: () => press("?"),
  };
  useMenuChoice((choice) => {
    // A dialog may hold a draft.
    if (document.querySelector("dialog[open]")) return;
    if (choice.startsWith("#/")) navigate(choice);
    else actions[choice]?.();
  });
  return null;
}
