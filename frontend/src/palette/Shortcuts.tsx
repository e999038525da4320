import { useState } from "react";
import { openDialog } from "../frame/dialogs";
import { Dialog } from "../ui/Dialog";
import { Keys } from "../ui/Marks";
import { commandsInOrder } from "./Palette";

type Shortcut = [title: string, keys: string];

/** The keys that lists and the window handle themselves. The rest are read from the commands. */
const builtIn: Record<string, Shortcut[]> = {
  "In a list": [
    ["Next", "j"],
    ["Previous", "k"],
    ["Open", "enter"],
    ["Select", "x"],
    ["Extend the selection", "shift+arrowdown"],
    ["Select all", "mod+a"],
    ["Select none", "escape"],
  ],
};

function sections(): [string, Shortcut[]][] {
  const all = new Map<string, Shortcut[]>();
  const add = (section: string, shortcuts: Shortcut[]) => all.set(section, [...(all.get(section) ?? []), ...shortcuts]);
  // Of two keys for one command, the last is shown.
  const keyed = new Map(
    commandsInOrder().flatMap((command) => (command.keys ? [[command.section + command.title, command] as const] : [])),
  );
  for (const { section, title, keys = "" } of keyed.values()) add(section, [[title, keys]]);
  for (const [section, shortcuts] of Object.entries(builtIn)) add(section, shortcuts);
  return [...all];
}

export const openShortcuts = () => openDialog(<Shortcuts />);

function Shortcuts() {
  const [shown] = useState(sections);
  return (
    <Dialog title="Keyboard shortcuts" wide>
      <div className="shortcuts">
        {shown.map(([section, shortcuts]) => (
          <section key={section}>
            <h3>{section}</h3>
            <ul>
              {shortcuts.map(([title, keys]) => (
                <li key={keys} className="inline">
                  <span className="grow truncated">{title}</span>
                  <Keys keys={keys} spoken />
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
