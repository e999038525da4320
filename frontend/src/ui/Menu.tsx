import { Check, Ellipsis, type LucideIcon } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { Button, type ButtonProps, IconButton } from "./Button";
import { Keys } from "./Marks";
import "./Menu.css";

export interface MenuItem {
  title: string;
  icon?: LucideIcon;
  keys?: string;
  note?: string;
  checked?: boolean;
  danger?: boolean;
  run: () => void;
}

interface Props extends Pick<ButtonProps, "variant" | "size" | "icon" | "className"> {
  label: string;
  items: (MenuItem | "-" | false | undefined)[];
  /** The button's text. Without any, the button is an icon. */
  children?: ReactNode;
}

export function Menu({ label, items, children, ...look }: Props) {
  const [anchor, setAnchor] = useState<HTMLElement>();
  const opener = {
    "aria-haspopup": "menu",
    "aria-expanded": Boolean(anchor),
    // The open menu keeps the focus, so that losing it does not close the menu just before this click reopens it.
    onMouseDown: (event) => anchor && event.preventDefault(),
    onClick: (event) => setAnchor(anchor ? undefined : event.currentTarget),
  } satisfies ButtonProps;
  return (
    <>
      {children ? (
        <Button {...look} {...opener}>
          {children}
        </Button>
      ) : (
        <IconButton icon={look.icon ?? Ellipsis} label={label} {...opener} />
      )}
      {anchor && <Popup label={label} items={items} anchor={anchor} onClose={() => setAnchor(undefined)} />}
    </>
  );
}

const margin = 8;

function Popup({
  label,
  items,
  anchor,
  onClose,
}: Pick<Props, "label" | "items"> & { anchor: HTMLElement; onClose: () => void }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const menu = ref.current;
    if (!menu) return;
    const place = () => {
      const { left, right, top, bottom } = anchor.getBoundingClientRect();
      const { offsetWidth: width, offsetHeight: height } = menu;
      menu.style.left = `${left + width + margin < innerWidth ? left : right - width}px`;
      menu.style.top = `${bottom + height + margin < innerHeight ? bottom + 4 : Math.max(margin, top - height - 4)}px`;
    };
    place();
    (menu.querySelector<HTMLElement>("[aria-checked=true]") ?? menu.querySelector("button"))?.focus();
    const closed = new AbortController();
    for (const name of ["resize", "scroll"]) addEventListener(name, place, { capture: true, signal: closed.signal });
    return () => closed.abort();
  }, [anchor]);

  const close = () => {
    anchor.focus();
    onClose();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const rows = [...event.currentTarget.querySelectorAll("button")];
    const at = rows.indexOf(event.target as HTMLButtonElement);
    const moves: Record<string, number> = { ArrowDown: (at + 1) % rows.length, ArrowUp: at - 1, Home: 0, End: -1 };
    const move = moves[event.key];
    const initial = (row: HTMLElement) => row.textContent.charAt(0).toLowerCase() === event.key;
    const next = move === undefined ? [...rows.slice(at + 1), ...rows].find(initial) : rows.at(move);
    event.stopPropagation();
    if (next) next.focus();
    else if (event.key === "Escape" || event.key === "Tab") close();
    else return;
    event.preventDefault();
  };

  return (
    <div
      ref={ref}
      className="menu"
      role="menu"
      aria-label={label}
      onKeyDown={onKeyDown}
      // WebKit gives a pressed button no focus, which would close the menu before the click.
      onMouseDown={(event) => event.preventDefault()}
      onBlur={(event) => event.currentTarget.contains(event.relatedTarget) || onClose()}
    >
      {items.map((item, i) => item && (item === "-" ? <hr key={i} /> : <Entry key={i} item={item} onClose={close} />))}
    </div>
  );
}

function Entry({ item, onClose }: { item: MenuItem; onClose: () => void }) {
  const role =
    item.checked === undefined ? { role: "menuitem" } : { role: "menuitemradio", "aria-checked": item.checked };
  const choose = () => {
    onClose();
    item.run();
  };
  return (
    <button
      type="button"
      {...role}
      className={item.danger ? "danger" : undefined}
      onMouseMove={(event) => event.currentTarget.focus()}
      onClick={choose}
    >
      {item.icon && <item.icon />}
      <span className="grow truncated">{item.title}</span>
      {item.note && <span className="soft numeric">{item.note}</span>}
      {item.keys && <Keys keys={item.keys} />}
      {item.checked && <Check />}
    </button>
  );
}
