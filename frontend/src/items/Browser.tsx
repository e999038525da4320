import { Plus } from "lucide-react";
import { useMemo, useState } from "react";
import type { Block } from "../api/client";
import { useMemories, useSearch } from "../api/queries";
import { shortcutLabel } from "../lib/shortcuts";
import { WaitingClients } from "../service/WaitingClients";
import { Failure, Loading } from "../ui/Placeholder";
import { Detail } from "./Detail";
import { EmptyBlock, NoResults } from "./Empty";
import { BlockHeading, type Filters, SearchHeading } from "./Headings";
import { patternOf } from "./Highlighted";
import { ItemList, ShowMore } from "./ItemList";
import { type Item, itemOf } from "./item";
import { SearchField } from "./SearchField";
import { useForgetWithUndo } from "./useForgetWithUndo";
import { useSelection } from "./useSelection";
import "./Browser.css";

/** A Block's memories, or the results of a search, beside the selected one. */
export function Browser({ block, onNewMemory }: { block: Block; onNewMemory: () => void }) {
  const [typed, setTyped] = useState("");
  const [filters, setFilters] = useState<Filters>({ scope: "block", kind: "both" });
  const query = typed.trim();
  const everywhere = filters.scope === "all";

  const listing = useMemories(block.name);
  const search = useSearch({
    query,
    blocks: everywhere ? undefined : [block.name],
    only: filters.kind === "both" ? undefined : filters.kind,
  });
  const listed = useMemo(() => listing.data?.pages.flatMap((page) => page.memories.map(itemOf)), [listing.data]);
  const shown = query ? search : listing;
  const items: Item[] = (query ? search.data?.results : listed) ?? [];

  const view = JSON.stringify([block.id, query, filters]);
  const selection = useSelection(items, view);
  const pattern = useMemo(() => patternOf(query), [query]);
  const forget = useForgetWithUndo();

  function placeholder() {
    if (shown.error) {
      const title = query ? "The search failed" : "This Block cannot be read";
      return <Failure title={title} error={shown.error} onRetry={shown.refetch} />;
    }
    if (shown.isPending) return <Loading>{query ? "Searching…" : "Loading memories…"}</Loading>;
    if (!query) return <EmptyBlock block={block} onNewMemory={onNewMemory} />;
    const widen = everywhere ? undefined : () => setFilters({ ...filters, scope: "all" });
    return <NoResults wordsOnly={search.data?.words_only} onSearchAll={widen} />;
  }

  return (
    <main className="browser">
      <div className="toolbar">
        <SearchField
          value={typed}
          where={everywhere ? "all Blocks" : block.name}
          onChange={setTyped}
          selection={selection}
        />
        <button type="button" className="button primary" title={shortcutLabel("N")} onClick={onNewMemory}>
          <Plus />
          New memory
        </button>
      </div>
      <WaitingClients block={block} />
      {query ? (
        <SearchHeading found={search.data?.results.length} filters={filters} onChange={setFilters} />
      ) : (
        <BlockHeading block={block} />
      )}
      {selection.item && !shown.error ? (
        <div className="panes">
          <ItemList
            label={query ? "Search results" : "Memories"}
            items={items}
            selection={selection}
            pattern={pattern}
            showBlocks={Boolean(query) && everywhere}
            onForget={forget}
          >
            {!query && listing.hasNextPage && <ShowMore busy={listing.isFetching} onMore={listing.fetchNextPage} />}
          </ItemList>
          <Detail item={selection.item} pattern={pattern} onForget={forget} />
        </div>
      ) : (
        placeholder()
      )}
    </main>
  );
}
