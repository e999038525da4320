import { useState } from "react";
import type { Entry } from "../items/item";
import { counted } from "../lib/format";
import { useKept } from "../lib/useKept";
import { failureToast, toast } from "../ui/Toasts";
import { browse, type Listing, mostSelected, useRows } from "./entries";

interface State {
  view: string;
  /** The cursor follows its entry as others come and go, and keeps its row when that entry goes. */
  id?: string;
  index: number;
  checked: ReadonlyMap<string, Entry>;
  /** While Shift is extending the selection: the row at which that began, and what was checked before. */
  anchor?: { index: number; checked: ReadonlyMap<string, Entry> };
}

export type Selection = ReturnType<typeof useSelection>;

/** A list's rows, its cursor, and the entries that are checked for a bulk change. Another listing starts afresh. */
export function useSelection(listing: Listing, first: Parameters<typeof useRows>[1], inView: number[]) {
  const view = JSON.stringify(listing);
  const [state, setState] = useKept<State>("selection", { view, index: 0, checked: new Map() });
  if (state.view !== view) setState({ view, index: 0, checked: new Map() });

  const rows = useRows(listing, first, [...inView, state.index - 1, state.index + 1]);
  const within = (row: number) => Math.max(0, Math.min(row, rows.total - 1));
  const index = (state.id ? rows.indexOf(state.id) : undefined) ?? within(state.index);
  if (state.view === view && rows.total > 0 && index !== state.index) setState({ ...state, index, anchor: undefined });
  const entry = rows.at(index);
  // The row that the cursor jumped to has loaded.
  if (state.view === view && entry && index > 0 && !state.id) setState({ ...state, index, id: entry.id });

  /** With `cursor`, the entries are a range that ends there, and take the place of the last one. */
  const check = (entries: Entry[], cursor?: number) =>
    setState((now) => {
      if (now.view !== view || (cursor !== undefined && cursor !== now.index)) return now;
      const before = (cursor !== undefined && now.anchor?.checked) || now.checked;
      const checked = [...before, ...entries.map((entry) => [entry.id, entry] as const)];
      return { ...now, checked: new Map([...new Map(checked)].slice(0, mostSelected)) };
    });

  async function checkRows(from: number, to: number, cursor?: number) {
    const length = to - from + 1;
    if (length > mostSelected) {
      toast({
        message: `Selected the first ${counted(mostSelected, "memory", "memories")}`,
        detail: "That is the most that one change can take.",
      });
    }
    const limit = Math.min(length, mostSelected);
    const held = Array.from({ length: limit }, (_, i) => rows.at(from + i));
    if (held.every((entry) => !!entry)) return check(held, cursor);
    await browse({ ...listing, offset: from, limit }).then(
      (list) => check(list.entries, cursor),
      (error) => toast(failureToast(error)),
    );
  }

  const [moves, setMoves] = useState(0);
  function moveTo(row: number, anchor?: State["anchor"]) {
    setState((now) => ({ ...now, anchor, index: within(row), id: rows.at(within(row))?.id }));
    setMoves(moves + 1);
  }

  return {
    rows,
    index,
    entry,
    checked: state.checked,
    /** What an action is about: the checked entries, or else the one at the cursor. */
    targets: state.checked.size ? [...state.checked.values()] : entry ? [entry] : [],
    /** How often the user has moved the cursor. */
    moves,
    moveTo,
    extendTo(row: number) {
      const [anchor, to] = [state.anchor ?? { index, checked: state.checked }, within(row)];
      moveTo(to, anchor);
      void checkRows(Math.min(anchor.index, to), Math.max(anchor.index, to), to);
    },
    toggle(row: number) {
      const toggled = rows.at(row);
      const checked = new Map(state.checked);
      if (toggled && !checked.delete(toggled.id)) checked.set(toggled.id, toggled);
      setState({ view, index: row, id: toggled?.id, checked });
    },
    checkAll: () => checkRows(0, rows.total - 1),
    clear: () => setState((now) => ({ ...now, anchor: undefined, checked: new Map() })),
  };
}
