import { act } from "../api/act";
import type { Schemas } from "../api/client";
import { useOpenBlocks } from "../clients/clients";
import { openDialog } from "../frame/dialogs";
import { openDiscard } from "../inbox/DiscardDialog";
import { movedCount, returnToInbox } from "../inbox/inbox";
import { count } from "../lib/format";
import { useProjects } from "../projects/queries";
import { FormDialog } from "../ui/FormDialog";
import { amountsOf } from "./ImportRow";
import { excluded, lastName, noRule, placeOf, placeProject, useRules } from "./rules";

/** What setting a rule did, for a toast. */
export function describeRule(folder: string, place: string, set?: Schemas["RuleSet"]) {
  const outcomes: Record<string, string> = { [noRule]: "has no rule now", [excluded]: "is kept out of Cairn" };
  const message = `${lastName(folder)} ${outcomes[place] ?? `goes to ${place}`}`;
  if (!set || set.excluded) {
    const waiting = set?.waiting;
    const offer = waiting ? { label: "Discard what waits…", run: () => openDiscard(waiting) } : undefined;
    return { message, detail: "What is stored already stays where it is.", offer };
  }
  const { conversations = [], notes = [] } = set.gathered.moved;
  const brought = amountsOf({ conversations: conversations.length, memories: notes.length });
  const refused = set.sorted.refused + set.gathered.refused;
  const details = [
    movedCount(set.sorted) && `Moved ${count(movedCount(set.sorted))} from the inbox.`,
    brought && `Brought ${brought} from other Blocks.`,
    refused && `Left ${count(refused)} behind, because ${place} refuses personal data.`,
  ];
  return { message, detail: details.filter(Boolean).join(" ") };
}

/**
 * Sets a project's rule. Undo returns what the rule took out of the inbox. It could not return what came from other
 * Blocks, since the service does not say from which, so that is asked about first and has no undo.
 */
export function usePlaceProject() {
  const rules = useRules().data;
  const projects = useProjects().data;
  const blocks = useOpenBlocks().map((block) => block.name);
  return (folder: string, place: string) => {
    const before = placeOf(rules?.find((rule) => rule.project === folder));
    const undo = async (set?: Schemas["RuleSet"]) => {
      await placeProject(folder, before);
      if (set && movedCount(set.sorted)) await returnToInbox(set.sorted);
    };
    const apply = () =>
      act(
        () => placeProject(folder, place),
        (set) => ({
          ...describeRule(folder, place, set),
          undo: set && movedCount(set.gathered) ? undefined : () => undo(set),
        }),
      );

    const holders = projects?.find((project) => project.root === folder)?.blocks ?? [before];
    const from = holders.filter((block) => block !== place && blocks.includes(block));
    if (!from.length || !blocks.includes(place)) return void apply();
    openDialog((close) => (
      <FormDialog title={`Move ${lastName(folder)} to ${place}?`} action="Move" onSubmit={apply} onClose={close}>
        <p className="sources-confirm">
          Its conversations and memories in {from.join(", ")} go along, except those that you placed yourself. A tool
          that works in it is then kept inside <strong>{place}</strong>.
        </p>
      </FormDialog>
    ));
  };
}
