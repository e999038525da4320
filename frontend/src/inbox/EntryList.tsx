import { useVirtualizer } from "@tanstack/react-virtual";
import { Check } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type RefObject, useEffect } from "react";
import { briefTime, counted } from "../lib/format";
import { strokeOf } from "../lib/shortcuts";
import { lastName } from "../sources/rules";
import { Badge } from "../ui/Marks";
import type { Entry } from "./inbox";
import type { Picking } from "./usePicking";
import "../list/EntryList.css";

const rowHeight = 54;
const padding = 8;

export const sizeOf = (entry: Entry) => counted(entry.items, entry.kind === "notes" ? "note" : "message");
export const titleOf = (entry: Entry) => (entry.kind === "notes" ? lastName(entry.title) : entry.title) || "Untitled";

interface Props {
  ref: RefObject<HTMLDivElement | null>;
  entries: Entry[];
  picking: Picking;
  onAccept: () => void;
}

export function EntryList({ ref, entries, picking, onAccept }: Props) {
  const { index, current, go } = picking;
  const rows = useVirtualizer({
    count: entries.length,
    getScrollElement: () => ref.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    paddingStart: padding,
    paddingEnd: padding,
  });
  useEffect(() => rows.scrollToIndex(index), [rows, index]);
  useEffect(() => {
    if (!document.activeElement?.matches("input")) ref.current?.focus();
  }, [ref]);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = (by: number) => () => go(index + by, event.shiftKey);
    const toggle = () => current && picking.toggle(current);
    const actions: Record<string, () => void> = {
      arrowdown: step(1),
      j: step(1),
      arrowup: step(-1),
      k: step(-1),
      pagedown: step(10),
      pageup: step(-10),
      home: step(-entries.length),
      end: step(entries.length),
      x: toggle,
      " ": toggle,
      "mod+a": picking.markAll,
      escape: picking.clear,
      enter: () => event.repeat || onAccept(),
    };
    const action = actions[strokeOf(event.nativeEvent).replace("shift+", "")];
    if (!action) return;
    event.preventDefault();
    action();
  };
  const onClick = (event: MouseEvent) => {
    const target = event.target as Element;
    const at = Number(target.closest<HTMLElement>("[data-index]")?.dataset.index);
    const entry = entries[at];
    if (!entry) return;
    go(at, event.shiftKey);
    if (!event.shiftKey && (event.ctrlKey || event.metaKey || target.closest(".entry-box"))) picking.toggle(entry);
  };

  const drawn = rows.getVirtualItems();
  return (
    <div
      ref={ref}
      className="entries"
      role="listbox"
      aria-label="Waiting for a Block"
      aria-multiselectable
      aria-activedescendant={drawn.some((row) => row.index === index) ? `entry-${current?.id}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      <div style={{ height: rows.getTotalSize() }} />
      {drawn.map(({ index: at, start }) => {
        const entry = entries[at] as Entry;
        return (
          // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and names its active row
          <div
            key={entry.id}
            id={`entry-${entry.id}`}
            className={at === index ? "inbox-row current" : "inbox-row"}
            role="option"
            aria-selected={picking.isMarked(entry)}
            aria-posinset={at + 1}
            aria-setsize={entries.length}
            data-index={at}
            style={{ top: start, height: rowHeight }}
          >
            <span className="entry-box">
              <Check />
            </span>
            <bdi className="truncated">{titleOf(entry)}</bdi>
            <time className="soft numeric">{entry.time && briefTime(entry.time)}</time>
            <span className="soft truncated">
              {entry.folder ? `${lastName(entry.folder)} · ${sizeOf(entry)}` : sizeOf(entry)}
            </span>
            <Badge tone={entry.guess ? undefined : "accent"}>
              <span className="truncated">{suggestionOf(entry)}</span>
            </Badge>
          </div>
        );
      })}
    </div>
  );
}

export function suggestionOf({ kept_out, guess, suggested }: Entry) {
  if (kept_out) return "Kept out";
  return guess ? `${suggested}?` : suggested;
}
