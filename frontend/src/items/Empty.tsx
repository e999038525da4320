import { SearchX, StickyNote } from "lucide-react";
import type { Block } from "../api/client";
import { counted } from "../lib/format";
import { Placeholder } from "../ui/Placeholder";

export function EmptyBlock({ block, onNewMemory }: { block: Block; onNewMemory: () => void }) {
  return (
    <Placeholder icon={<StickyNote />} title="No memories here yet">
      {block.messages ? (
        <p>This Block holds {counted(block.messages, "message")} from your conversations. Search to find them.</p>
      ) : (
        <p>
          Add one yourself, or let an AI tool remember as you work. To connect one, run{" "}
          <code className="unbroken">cairn connect claude-code</code> or{" "}
          <code className="unbroken">cairn connect cursor</code>.
        </p>
      )}
      <button type="button" className="button" onClick={onNewMemory}>
        Add a memory
      </button>
    </Placeholder>
  );
}

export function NoResults({ wordsOnly, onSearchAll }: { wordsOnly?: boolean; onSearchAll?: () => void }) {
  return (
    <Placeholder icon={<SearchX />} title="Nothing matches">
      <p>
        {wordsOnly
          ? "Search goes by words only for now, so try whole words that the text itself uses."
          : "Try other words, or ask it as a question."}
      </p>
      {onSearchAll && (
        <button type="button" className="button" onClick={onSearchAll}>
          Search all Blocks
        </button>
      )}
    </Placeholder>
  );
}
