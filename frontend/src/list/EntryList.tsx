import { useVirtualizer } from "@tanstack/react-virtual";
import { Check, Pin } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, memo, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { navigate } from "../frame/router";
import { Highlighted } from "../items/Highlighted";
import { addressOf, clientOf, type Entry, glanceAt, iconOf, labelOf, memberOf, speakerOf } from "../items/item";
import { useActorName } from "../items/useActorName";
import { briefTime } from "../lib/format";
import { isTyping, strokeOf } from "../lib/shortcuts";
import type { Selection } from "./useSelection";
import "./EntryList.css";

export const listId = "entries";
export const rowId = (index: number) => `entry-${index}`;

/** All rows are as high, so any of them can be placed without reading those before it. */
const rowHeight = 54;

interface Props {
  label: string;
  /** Another one scrolls back to the top. */
  view: string;
  selection: Selection;
  pattern?: RegExp;
  showBlocks: boolean;
  onScrollTo: (firstRow: number) => void;
  onForget: () => void;
}

export function EntryList({ label, view, selection, pattern, showBlocks, onScrollTo, onForget }: Props) {
  const { rows, index, checked } = selection;
  const actorName = useActorName();
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.total,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    paddingStart: 4,
    paddingEnd: 8,
    scrollPaddingStart: 4,
    scrollPaddingEnd: 8,
    onChange: ({ range }) => onScrollTo(range?.startIndex ?? 0),
  });
  const drawn = virtual.getVirtualItems();

  const showCursor = useEffectEvent(() => virtual.scrollToIndex(index));
  // It follows the user's moves, not rows that shift under the cursor.
  useEffect(showCursor, [selection.moves, view]);

  // Memories that come and go above the cursor do not move what the user is reading.
  const anchor = useRef({ view, index, id: selection.entry?.id });
  useLayoutEffect(() => {
    const [was, now] = [anchor.current, { view, index, id: selection.entry?.id }];
    anchor.current = now;
    const shifted = now.id && now.id === was.id && view === was.view && index !== was.index;
    if (shifted && scroller.current?.scrollTop) scroller.current.scrollTop += (index - was.index) * rowHeight;
  });

  // The keys work at once, unless the user is busy elsewhere.
  useEffect(() => {
    const focused = document.activeElement;
    if (!isTyping({ target: focused }) && !focused?.closest("dialog, .filters")) scroller.current?.focus();
  }, []);

  const onKeyDown = (event: KeyboardEvent) => {
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight);
    const last = rows.total - 1;
    const moves: Record<string, number> = {
      arrowdown: index + 1,
      j: index + 1,
      arrowup: index - 1,
      k: index - 1,
      pagedown: index + page,
      pageup: index - page,
      home: 0,
      end: last,
    };
    // A key that is held down must not forget row after row.
    const forget = () => event.repeat || onForget();
    const toggle = () => selection.toggle(index);
    const actions: Record<string, () => unknown> = {
      enter: () => selection.entry && navigate(addressOf(selection.entry)),
      x: toggle,
      " ": toggle,
      "mod+a": selection.checkAll,
      escape: selection.clear,
      delete: forget,
      backspace: forget,
    };
    const stroke = strokeOf(event.nativeEvent);
    const row = moves[stroke.replace("shift+", "")];
    if (row !== undefined) (event.shiftKey ? selection.extendTo : selection.moveTo)(row);
    else if (actions[stroke]) actions[stroke]();
    else return;
    event.preventDefault();
  };

  const onClick = (event: MouseEvent) => {
    const target = event.target as Element;
    const row = Number(target.closest("[role=option]")?.getAttribute("aria-posinset")) - 1;
    const entry = rows.at(row);
    if (!entry) return;
    if (event.shiftKey) selection.extendTo(row);
    else if (event.ctrlKey || event.metaKey || target.closest(".entry-mark")) selection.toggle(row);
    else if (event.detail === 2) navigate(addressOf(entry));
    else {
      selection.clear();
      selection.moveTo(row);
    }
  };

  return (
    <div
      ref={scroller}
      id={listId}
      className={checked.size ? "entries checking" : "entries"}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-multiselectable
      aria-activedescendant={drawn.some((row) => row.index === index) && selection.entry ? rowId(index) : undefined}
      onKeyDown={onKeyDown}
      onClick={onClick}
    >
      <div style={{ height: virtual.getTotalSize() }}>
        {drawn.map((row) => {
          const entry = rows.at(row.index);
          if (!entry) return <div key={row.index} className="entry pending" style={{ top: row.start }} />;
          return (
            <Row
              key={row.index}
              entry={entry}
              index={row.index}
              top={row.start}
              total={rows.total}
              cursor={row.index === index}
              selected={checked.size ? checked.has(entry.id) : row.index === index}
              pattern={pattern}
              showBlock={showBlocks}
              client={(clientOf(entry.actor) ?? memberOf(entry.actor)) && actorName(entry.actor)}
            />
          );
        })}
      </div>
    </div>
  );
}

interface RowProps {
  entry: Entry;
  index: number;
  top: number;
  total: number;
  cursor: boolean;
  selected: boolean;
  pattern?: RegExp;
  showBlock: boolean;
  client?: string;
}

const Row = memo(function Row({ entry, index, top, total, cursor, selected, pattern, showBlock, client }: RowProps) {
  const Icon = iconOf(entry);
  const notes = [
    showBlock && entry.block,
    labelOf(entry),
    entry.kind === "message" && !entry.work && speakerOf(entry),
    entry.core && "Core",
    client,
    entry.tags?.map((tag) => `#${tag}`).join(" "),
  ];
  return (
    // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and names its active row
    <div
      id={rowId(index)}
      className={cursor ? "entry cursor" : "entry"}
      style={{ top }}
      role="option"
      aria-selected={selected}
      aria-posinset={index + 1}
      aria-setsize={total}
    >
      <span className="entry-mark">
        <Icon />
        <span className="entry-box">
          <Check />
        </span>
      </span>
      <p className="entry-text truncated" dir="auto">
        <Highlighted text={glanceAt(entry, pattern)} pattern={pattern} />
      </p>
      <p className="entry-notes soft">
        <span className="grow truncated">{notes.filter(Boolean).join(" · ")}</span>
        {entry.pinned && <Pin role="img" aria-label="Pinned" />}
        <time dateTime={entry.time}>{briefTime(entry.time)}</time>
      </p>
    </div>
  );
});
