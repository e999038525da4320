import { type KeyboardEvent, type MouseEvent, memo, type ReactNode, useEffect, useRef } from "react";
import { briefTime } from "../lib/format";
import { excerptOf, Highlighted } from "./Highlighted";
import { type Item, iconOf, labelOf, speakerOf } from "./item";
import type { Selection } from "./useSelection";
import "./ItemList.css";

export const listId = "items";
export const rowId = (item: Item) => `item-${item.id}`;

interface Props {
  label: string;
  items: Item[];
  selection: Selection;
  pattern?: RegExp;
  showBlocks: boolean;
  onForget: (item: Item) => void;
  /** What follows the last row. */
  children: ReactNode;
}

export function ItemList({ label, items, selection, pattern, showBlocks, onForget, children }: Props) {
  const selected = selection.item;
  const selectedRow = selected && rowId(selected);
  useEffect(() => {
    if (selectedRow) document.getElementById(selectedRow)?.scrollIntoView({ block: "nearest" });
  }, [selectedRow]);

  const onKeyDown = (event: KeyboardEvent) => {
    // A key that is held down must not forget row after row.
    const forget = () => selected && !event.repeat && onForget(selected);
    const actions: Record<string, () => void> = {
      ArrowDown: () => selection.move(1),
      ArrowUp: () => selection.move(-1),
      PageDown: () => selection.move(10),
      PageUp: () => selection.move(-10),
      Home: () => selection.select(0),
      End: () => selection.select(items.length - 1),
      Delete: forget,
      Backspace: forget,
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
  const onClick = (event: MouseEvent) => {
    const row = (event.target as Element).closest("[role=option]");
    if (row) selection.select(items.findIndex((item) => rowId(item) === row.id));
  };

  return (
    <div className="item-list">
      <div
        id={listId}
        role="listbox"
        tabIndex={0}
        aria-label={label}
        aria-activedescendant={selectedRow}
        onKeyDown={onKeyDown}
        onClick={onClick}
      >
        {items.map((item) => (
          <Row key={item.id} item={item} selected={item === selected} pattern={pattern} showBlock={showBlocks} />
        ))}
      </div>
      {children}
    </div>
  );
}

interface RowProps {
  item: Item;
  selected: boolean;
  pattern?: RegExp;
  showBlock: boolean;
}

const Row = memo(function Row({ item, selected, pattern, showBlock }: RowProps) {
  const Icon = iconOf(item);
  const notes = [
    showBlock && item.block,
    labelOf(item),
    item.kind === "message" && speakerOf(item),
    item.client,
    item.core && "Core",
    item.tags?.map((tag) => `#${tag}`).join(" "),
  ];
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and names its active row
    <div id={rowId(item)} className="row" role="option" aria-selected={selected}>
      <Icon />
      <p className="row-text" dir="auto">
        <Highlighted text={excerptOf(item.text, pattern)} pattern={pattern} />
      </p>
      <time className="soft" dateTime={item.time}>
        {briefTime(item.time)}
      </time>
      <p className="row-notes soft truncated">{notes.filter(Boolean).join(" · ")}</p>
    </div>
  );
});

/** Loads the next page when it scrolls into view, or is pressed. */
export function ShowMore({ busy, onMore }: { busy: boolean; onMore: () => void }) {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (busy || !button.current) return;
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && onMore(), {
      root: button.current.parentElement,
      rootMargin: "400px",
    });
    observer.observe(button.current);
    return () => observer.disconnect();
  }, [busy, onMore]);
  return (
    <button ref={button} type="button" className="button show-more" onClick={() => busy || onMore()}>
      Show older memories
    </button>
  );
}
