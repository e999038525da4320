import { ListFilter, SearchX, StickyNote } from "lucide-react";
import { type KeyboardEvent, useMemo, useState } from "react";
import type { Block } from "../api/client";
import { useCommands } from "../frame/commands";
import { href } from "../frame/router";
import { patternOf } from "../items/Highlighted";
import { openNewMemory } from "../items/NewMemoryDialog";
import { counted } from "../lib/format";
import { useKept } from "../lib/useKept";
import { useActions } from "../memory/actions";
import { Button } from "../ui/Button";
import { Failure, Loading, Placeholder } from "../ui/Placeholder";
import { EntryList, listId, rowId } from "./EntryList";
import { type Listing, searchLimit, useFirstPage } from "./entries";
import { FilterMenu, FilterMenus, type Filters, isFiltered } from "./Filters";
import { BulkPane, EntryPane } from "./Panes";
import { SearchField } from "./SearchField";
import { useSelection } from "./useSelection";
import "./Browser.css";

/** Pages are fetched this many rows ahead of what is in view. */
const rowsAhead = 50;

/** A Block's memories, or the results of a search, beside the selected one. */
export function Browser({ block }: { block: Block }) {
  const [typed, setTyped] = useKept(`search ${block.id}`, "");
  const [filters, setFilters] = useKept<Filters>(`filters ${block.id}`, {});
  const [reach, setReach] = useKept<Reach>(`reach ${block.id}`, {});
  const [scrolled, setScrolled] = useState(0);
  const query = typed.trim() && typed.trimStart();
  const everywhere = Boolean(query && reach.everywhere);
  const { period: _, ...narrowed } = filters;
  const listing: Listing = {
    block: everywhere ? undefined : block.id,
    ...narrowed,
    ...(query && { query, only: reach.only }),
  };

  const first = useFirstPage(listing);
  const selection = useSelection(listing, first, [scrolled - rowsAhead, scrolled, scrolled + 2 * rowsAhead]);
  const { rows, entry, checked } = selection;
  // Marks follow the query that the rows answer, so that a key redraws them once.
  const answered = first.data?.query ?? "";
  const pattern = useMemo(() => patternOf(answered), [answered]);
  const actions = useActions(selection.targets, selection.clear);
  useCommands(actions.all);

  const onSearchKey = (event: KeyboardEvent) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp")
      selection.moveTo(selection.index + (event.key === "ArrowUp" ? -1 : 1));
    else if (event.key === "Enter" || event.key === "Escape") document.getElementById(listId)?.focus();
    else return;
    event.preventDefault();
  };

  function placeholder() {
    if (first.error)
      return (
        <Failure
          title={query ? "The search failed" : "This Block cannot be read"}
          error={first.error}
          onRetry={first.refetch}
        />
      );
    if (first.isPending) return <Loading>Loading memories…</Loading>;
    if (!query && !isFiltered(filters)) return <EmptyBlock block={block} />;
    return (
      <Placeholder icon={query ? <SearchX /> : <ListFilter />} title="Nothing matches">
        {query && (
          <p>
            {first.data.words_only
              ? "This search goes by words only, so try words that the text itself uses."
              : "Try other words, or ask it as a question."}
          </p>
        )}
        <div className="inline">
          {isFiltered(filters) && <Button onClick={() => setFilters({})}>Remove the filters</Button>}
          {query && !everywhere && <Button onClick={() => setReach({ everywhere: true })}>Search all Blocks</Button>}
        </div>
      </Placeholder>
    );
  }

  const listed = rows.total > 0 && !first.error;
  return (
    <>
      <div className="bar">
        <SearchField
          label={`Search ${everywhere ? "all Blocks" : block.name}`}
          value={typed}
          onChange={setTyped}
          onKeyDown={onSearchKey}
          aria-controls={listed ? listId : undefined}
          aria-activedescendant={listed && query ? rowId(selection.index) : undefined}
        />
        <FilterMenus block={listing.block} filters={filters} onChange={setFilters} />
      </div>
      <div className={listed ? "panes" : "panes single"}>
        <div className="list-pane" aria-busy={first.isPending || first.isPlaceholderData}>
          {(listed || query) && (
            <div className="list-status soft">
              <p className="grow truncated" aria-live="polite">
                {first.data && totalOf(rows.total, Boolean(query))}
              </p>
              {query && <ReachMenus reach={reach} onChange={setReach} />}
            </div>
          )}
          {listed ? (
            <EntryList
              label={query ? "Search results" : "Memories"}
              view={JSON.stringify(listing)}
              selection={selection}
              pattern={pattern}
              showBlocks={everywhere}
              onScrollTo={(row) => setScrolled(row - (row % rowsAhead))}
              onForget={() => actions.forget?.run()}
            />
          ) : (
            placeholder()
          )}
        </div>
        {listed && (
          <section className="detail-pane" aria-label="Details">
            {checked.size > 0 ? (
              <BulkPane selection={selection} actions={actions} />
            ) : (
              entry && <EntryPane entry={entry} actions={actions} pattern={pattern} />
            )}
          </section>
        )}
      </div>
    </>
  );
}

function totalOf(total: number, searching: boolean): string {
  if (!searching) return counted(total, "memory", "memories");
  return total < searchLimit ? counted(total, "result") : `The best ${searchLimit} results`;
}

/** What a search covers. */
interface Reach {
  everywhere?: boolean;
  only?: Listing["only"];
}

function ReachMenus({ reach, onChange }: { reach: Reach; onChange: (reach: Reach) => void }) {
  const kinds = [
    ["Everything", undefined],
    ["Memories", "memories"],
    ["Messages", "messages"],
  ] as const;
  const places = [
    ["This Block", false],
    ["All Blocks", true],
  ] as const;
  return (
    <>
      <FilterMenu
        label="Everything"
        chosen={reach.only && kinds.find(([, only]) => only === reach.only)?.[0]}
        items={kinds.map(([title, only]) => ({
          title,
          checked: only === reach.only,
          run: () => onChange({ ...reach, only }),
        }))}
      />
      <FilterMenu
        label="This Block"
        chosen={reach.everywhere ? "All Blocks" : undefined}
        items={places.map(([title, everywhere]) => ({
          title,
          checked: everywhere === Boolean(reach.everywhere),
          run: () => onChange({ ...reach, everywhere }),
        }))}
      />
    </>
  );
}

function EmptyBlock({ block }: { block: Block }) {
  return (
    <Placeholder icon={<StickyNote />} title="No memories here yet">
      {block.messages ? (
        <p>This Block holds {counted(block.messages, "message")} from your conversations. Search to find them.</p>
      ) : (
        <p>
          Add one yourself, or{" "}
          <a className="link" href={href("clients")}>
            connect an AI tool
          </a>{" "}
          and let it remember as you work.
        </p>
      )}
      <Button onClick={() => openNewMemory(block)}>Add a memory</Button>
    </Placeholder>
  );
}
