import { Search, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { shortcutLabel, useShortcut } from "../lib/shortcuts";
import { listId, rowId } from "./ItemList";
import type { Selection } from "./useSelection";

interface Props {
  value: string;
  where: string;
  selection: Selection;
  onChange: (value: string) => void;
}

/** It has the focus at first, and the arrow keys move through the list without leaving it. */
export function SearchField({ value, where, selection, onChange }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const focus = () => {
    input.current?.focus();
    input.current?.select();
  };
  useShortcut("f", focus);
  useEffect(() => input.current?.focus(), []);

  const clear = () => {
    onChange("");
    focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const actions: Record<string, () => void> = {
      ArrowDown: () => selection.move(1),
      ArrowUp: () => selection.move(-1),
      Enter: () => document.getElementById(listId)?.focus(),
      Escape: clear,
    };
    const action = actions[event.key];
    // An input method uses the same keys to pick its candidates.
    if (!action || event.nativeEvent.isComposing) return;
    event.preventDefault();
    action();
  };

  return (
    <div className="search">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label="Search"
        aria-controls={selection.item && listId}
        aria-activedescendant={selection.item && rowId(selection.item)}
        placeholder={`Search ${where}`}
        autoComplete="off"
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {value ? (
        <button type="button" className="icon-button" aria-label="Clear the search" onClick={clear}>
          <X />
        </button>
      ) : (
        <kbd>{shortcutLabel("F")}</kbd>
      )}
    </div>
  );
}
