import { act } from "../api/act";
import { redactionWarning } from "../blocks/redaction";
import { useOpenBlocks } from "../clients/clients";
import { ask } from "../frame/ask";
import { openDiscard } from "../inbox/discard";
import { movedCount } from "../inbox/inbox";
import { count, sentences } from "../lib/format";
import { amountsOf } from "./ImportRow";
import { excluded, isWithin, lastName, noRule, type Placed, placeProject, useRules } from "./rules";

/** What setting or removing a rule did, for a toast. */
export function describeRule(folder: string, place: string, set: Placed) {
  const stays = "What is stored already stays where it is.";
  if ("rules" in set) return { message: `${lastName(folder)} has no rule now`, detail: stays };
  const name = lastName(set.project);
  if (set.excluded) {
    const { waiting } = set;
    const offer = waiting ? { label: "Discard what waits…", run: () => openDiscard(waiting) } : undefined;
    return { message: `${name} is kept out of Cairn`, detail: stays, offer };
  }
  const { conversations = [], notes = [] } = set.gathered.moved;
  const brought = amountsOf({ conversations: conversations.length, memories: notes.length });
  const refused = set.sorted.refused + set.gathered.refused;
  const detail = sentences(
    movedCount(set.sorted) && `Moved ${count(movedCount(set.sorted))} from the inbox.`,
    brought && `Brought ${brought} from other Blocks.`,
    refused && `Left ${count(refused)} behind, because ${place} refuses personal data.`,
  );
  return { message: `${name} goes to ${place}`, detail };
}

/** What a rule would do that its user may not expect, or "". */
export function useRuleWarning() {
  const rules = useRules().data ?? [];
  const blocks = useOpenBlocks();
  return (folder: string, place: string) => {
    const covering = rules.filter(({ project }) => isWithin(folder, project));
    const [nearest] = covering.sort((a, b) => b.project.length - a.project.length);
    const readers = place === noRule ? "the Block that it goes to" : place;
    return sentences(
      nearest?.excluded &&
        place !== excluded &&
        `It is kept out now. Its whole history will be read, and be readable by every tool that can use ${readers}.`,
      blocks.some(({ name, personal_data }) => name === place && personal_data === "redact") && redactionWarning(place),
    );
  };
}

export function usePlaceProject() {
  const warningFor = useRuleWarning();
  return (folder: string, place: string) => {
    const onSubmit = () => placeProject(folder, place);
    const tell = (set: Placed) => describeRule(folder, place, set);
    const text = warningFor(folder, place);
    if (!text) return void act(onSubmit, tell);
    const action = place === noRule ? "Remove the rule" : "Set the rule";
    const title = place === noRule ? `Let ${lastName(folder)} in?` : `Send ${lastName(folder)} to ${place}?`;
    ask({ title, text, action, onSubmit, tell });
  };
}
