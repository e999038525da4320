import { useState } from "react";
import type { Item } from "./item";

/** Selects the first item of each new view. When the selected one goes, the one that took its place is selected. */
export function useSelection(items: Item[], view: string) {
  const [chosen, setChosen] = useState<{ view: string; id: string; index: number }>();
  let index = 0;
  if (chosen?.view === view) {
    const found = items.findIndex((item) => item.id === chosen.id);
    index = found >= 0 ? found : Math.min(chosen.index, items.length - 1);
  }
  const select = (wanted: number) => {
    const next = Math.max(0, Math.min(wanted, items.length - 1));
    const item = items[next];
    if (item) setChosen({ view, id: item.id, index: next });
  };
  return { item: items[index], select, move: (by: number) => select(index + by) };
}

export type Selection = ReturnType<typeof useSelection>;
