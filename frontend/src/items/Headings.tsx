import type { Block } from "../api/client";
import { searchLimit } from "../api/queries";
import { contentsOf } from "../blocks/block";
import { counted } from "../lib/format";
import { Choice } from "../ui/Choice";

export interface Filters {
  scope: "block" | "all";
  kind: "both" | "memories" | "messages";
}

export function BlockHeading({ block }: { block: Block }) {
  return (
    <div className="heading">
      <h1 className="truncated">{block.name}</h1>
      {block.active && (
        <span className="badge" title="New memories go here unless another Block is named">
          Active
        </span>
      )}
      <p className="heading-note soft truncated">{block.description}</p>
      <p className="heading-count soft">{contentsOf(block)}</p>
    </div>
  );
}

interface SearchProps {
  found?: number;
  filters: Filters;
  onChange: (filters: Filters) => void;
}

export function SearchHeading({ found, filters, onChange }: SearchProps) {
  return (
    <div className="heading">
      <h1>Search</h1>
      <p className="heading-note soft truncated" aria-live="polite">
        {found !== undefined && (found < searchLimit ? counted(found, "result") : `The best ${searchLimit} results`)}
      </p>
      <Choice
        label="What to search"
        options={[
          ["both", "Everything"],
          ["memories", "Memories"],
          ["messages", "Messages"],
        ]}
        value={filters.kind}
        onChange={(kind) => onChange({ ...filters, kind })}
      />
      <Choice
        label="Where to search"
        options={[
          ["block", "This Block"],
          ["all", "All Blocks"],
        ]}
        value={filters.scope}
        onChange={(scope) => onChange({ ...filters, scope })}
      />
    </div>
  );
}
