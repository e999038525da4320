import { type LucideIcon, Search } from "lucide-react";
import { Fragment, type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import { useWhenReady } from "../lib/useWhenReady";
import { useClose, useModal } from "../ui/Dialog";
import { Keys } from "../ui/Marks";
import "./Picker.css";

export interface Option {
  title: string;
  /** Drawn in place of the title. */
  shown?: ReactNode;
  icon?: LucideIcon;
  section?: string;
  note?: string;
  keys?: string;
  run: () => void;
}

const folded = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export const wordsOf = (text: string): string[] => folded(text).match(/[\p{L}\p{N}]+/gu) ?? [];

/** The options with every typed word in their title or section. Those that start with it come first. */
export function matching<Each extends Option>(options: Each[], typed: string): Each[] {
  const words = folded(typed).split(/\s+/).filter(Boolean);
  const found = options.filter(({ title, section = "" }) =>
    words.every((word) => folded(`${title} ${section}`).includes(word)),
  );
  const leads = (option: Each) => Number(folded(option.title).startsWith(words.join(" ")));
  return found.sort((a, b) => leads(b) - leads(a));
}

interface Props {
  label: string;
  typed: string;
  options: Option[];
  /** The options do not yet answer what is typed, so Enter waits for them. */
  busy?: boolean;
  empty: string;
  foot?: ReactNode;
  onType: (typed: string) => void;
}

/** A dialog for choosing one of many by typing. */
export function Picker({ label, typed, options, busy, empty, foot, onType }: Props) {
  const onClose = useClose();
  const id = useId();
  const dialog = useModal();
  const [wanted, setWanted] = useState(0);
  const at = Math.min(wanted, options.length - 1);
  const activeId = at < 0 ? undefined : `${id}-${at}`;
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  const choose = (option: Option | undefined) => {
    if (!option) return;
    // The focus goes back first, so that the option can move it.
    dialog.current?.close();
    onClose();
    option.run();
  };
  const setEntered = useWhenReady(!busy, () => choose(options[at]));

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter") setEntered(true);
    else if (event.key === "ArrowDown") setWanted((at + 1) % options.length || 0);
    else if (event.key === "ArrowUp") setWanted((at + options.length - 1) % options.length || 0);
    else return;
    event.preventDefault();
  };

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape is the key for a click on the backdrop
    <dialog
      ref={dialog}
      className="dialog picker"
      aria-label={label}
      onCancel={onClose}
      onClick={(event) => event.target === event.currentTarget && onClose()}
    >
      <div className="picker-field">
        <Search />
        <input
          role="combobox"
          aria-label={label}
          aria-expanded={at >= 0}
          aria-controls={at < 0 ? undefined : id}
          aria-activedescendant={activeId}
          placeholder={label}
          autoComplete="off"
          spellCheck={false}
          maxLength={2000}
          value={typed}
          onKeyDown={onKeyDown}
          onChange={(event) => {
            setWanted(0);
            onType(event.target.value);
          }}
        />
      </div>
      {at < 0 ? (
        <p className="picker-empty soft" role="status">
          {empty}
        </p>
      ) : (
        <div
          id={id}
          className="picker-list"
          role="listbox"
          aria-label="Choices"
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map((option, i) => (
            <Fragment key={i}>
              {option.section !== options[i - 1]?.section && (
                <div className="picker-section soft" aria-hidden>
                  {option.section}
                </div>
              )}
              {/* biome-ignore lint/a11y: the field keeps the focus and takes the keys */}
              <div
                id={`${id}-${i}`}
                role="option"
                aria-selected={i === at}
                onMouseMove={() => setWanted(i)}
                onClick={() => choose(option)}
              >
                {option.icon && <option.icon />}
                <span className="visually-hidden">{option.section && `${option.section}: `}</span>
                <span className="grow truncated">{option.shown ?? option.title}</span>
                {option.note && <span className="picker-note soft truncated">{option.note}</span>}
                {option.keys && <Keys keys={option.keys} />}
              </div>
            </Fragment>
          ))}
        </div>
      )}
      {foot && <p className="picker-foot soft">{foot}</p>}
    </dialog>
  );
}
