import { useState } from "react";
import type { Entry } from "./inbox";

export type Picking = ReturnType<typeof usePicking>;

/** A cursor and a set of marked entries. When the cursor's entry leaves, the one that takes its place is next. */
export function usePicking(entries: Entry[]) {
  const [cursor, setCursor] = useState({ id: "", index: 0 });
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  // While Shift is extending the marks: the entry at which that began, and what was marked before.
  const [anchor, setAnchor] = useState<{ id?: string; ids: ReadonlySet<string> }>();
  const found = entries.findIndex((entry) => entry.id === cursor.id);
  const index = found >= 0 ? found : Math.min(cursor.index, entries.length - 1);
  const current = entries[index];
  // Held by id from then on, so that an entry which arrives above it does not take the next key.
  if (current && (current.id !== cursor.id || index !== cursor.index)) setCursor({ id: current.id, index });

  const mark = (more: Entry[], before = ids) => {
    setIds(new Set([...before, ...more.map((entry) => entry.id)]));
    setAnchor(undefined);
  };
  const extendTo = (next: number) => {
    const from = anchor ?? { id: current?.id, ids };
    const start = entries.findIndex((entry) => entry.id === from.id);
    const first = start < 0 ? index : start;
    mark(entries.slice(Math.min(first, next), Math.max(first, next) + 1), from.ids);
    setAnchor(from);
  };
  return {
    index,
    current,
    marked: entries.filter((entry) => ids.has(entry.id)),
    isMarked: (entry: Entry) => ids.has(entry.id),
    /** With `extend`, it marks everything on the way. */
    go(to: number, extend = false) {
      const next = Math.max(0, Math.min(to, entries.length - 1));
      if (extend) extendTo(next);
      else setAnchor(undefined);
      setCursor({ id: entries[next]?.id ?? "", index: next });
    },
    toggle: (entry: Entry) =>
      ids.has(entry.id) ? mark([], new Set([...ids].filter((id) => id !== entry.id))) : mark([entry]),
    markAll: () => mark(entries),
    clear: () => mark([], new Set()),
  };
}
