import { Plus } from "lucide-react";
import { useState } from "react";
import { useCurrentBlock } from "../blocks/block";
import { type Command, currentCommands } from "../frame/commands";
import { openDialog } from "../frame/dialogs";
import { navigate } from "../frame/router";
import { Highlighted, patternOf } from "../items/Highlighted";
import { addressOf, glanceAt, iconOf } from "../items/item";
import { openNewMemory } from "../items/NewMemoryDialog";
import { useFirstPage } from "../list/entries";
import { matching, type Option, Picker, wordsOf } from "./Picker";

export const openPalette = () => openDialog(<Palette />);

const sectionOrder = ["Selection", "This Block", "Actions", "Go to", "Blocks"];

/** The commands of the moment under their headings, the nearest to hand first. */
export function commandsInOrder(): (Command & { section: string })[] {
  const rank = ({ section }: { section: string }) =>
    sectionOrder.includes(section) ? sectionOrder.indexOf(section) : 1.5;
  return currentCommands()
    .map((command) => ({ ...command, section: command.section ?? "Actions" }))
    .sort((a, b) => rank(a) - rank(b) || a.section.localeCompare(b.section));
}

const harmless = ["Actions", "Go to", "Blocks"];
const telling = 4;

/**
 * Enter runs the first match, and "for" is more likely the start of a search than of Forget. So a command that acts on
 * what is in view needs its whole first word, or a telling start of any.
 */
function isMeant({ title, section }: Command & { section: string }, query: string) {
  if (harmless.includes(section)) return true;
  const words = wordsOf(title);
  return wordsOf(query).some(
    (typed) => typed === words[0] || (typed.length >= telling && words.some((word) => word.startsWith(typed))),
  );
}

function Palette() {
  const [commands] = useState(() => commandsInOrder().filter((command) => !command.keysOnly));
  const [typed, setTyped] = useState("");
  const block = useCurrentBlock();
  const query = typed.trim();
  const search = useFirstPage({ query, limit: 8 }, query !== "");
  const pattern = patternOf(query);

  const matched: Option[] = query
    ? matching(commands, query)
        .filter((command) => isMeant(command, query))
        .map((command) => ({ ...command, section: "Commands" }))
    : commands;
  const found = (search.data?.entries ?? []).map((entry) => ({
    title: entry.text,
    shown: <Highlighted text={glanceAt(entry, pattern)} pattern={pattern} />,
    icon: iconOf(entry),
    section: "In your memory",
    note: entry.block,
    run: () => navigate(addressOf(entry)),
  }));
  const remember =
    block && query
      ? [
          {
            title: `Remember “${query}”`,
            icon: Plus,
            section: "New",
            note: block.name,
            run: () => openNewMemory(block, query),
          },
        ]
      : [];

  return (
    <Picker
      label="Search your memory, or run a command"
      typed={typed}
      options={[...matched, ...found, ...remember]}
      busy={!matched.length && (search.isPlaceholderData || search.isLoading)}
      empty="Nothing matches."
      foot={search.error?.message}
      onType={setTyped}
    />
  );
}
