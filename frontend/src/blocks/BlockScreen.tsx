import { openNewMemory } from "../frame/FrameCommands";
import { Browser } from "../items/Browser";
import { useCurrentBlock } from "./block";

export function BlockScreen() {
  const block = useCurrentBlock();
  return block && <Browser block={block} onNewMemory={() => openNewMemory(block)} />;
}
