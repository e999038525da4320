import type { Schemas } from "../api/client";
import { counted } from "../lib/format";
import { EchoChoices } from "../memory/EchoLine";
import { Checkbox } from "../ui/Field";
import { Items } from "./Items";
import "../memory/memory.css";

/** What the user has ticked or unticked, by a name's part or an echo's id. */
export type Ticks = Record<string, boolean>;

/** Returns what an erasure takes beside its target. A part of a name starts ticked if it is always that person. */
export function chosenOf({ name_parts = [], echoes }: Schemas["ErasurePreview"], ticks: Ticks) {
  return {
    aliases: name_parts.filter((part) => ticks[part.name] ?? part.same_person).map((part) => part.name),
    also: [...echoes.forgotten, ...echoes.possible].map((echo) => echo.id).filter((id) => ticks[id]),
  };
}

interface OffersProps {
  preview: Schemas["ErasurePreview"];
  ticks: Ticks;
  onChange: (ticks: Ticks) => void;
}

export function Offers({ preview, ticks, onChange }: OffersProps) {
  const tick = (key: string, ticked: boolean) => onChange({ ...ticks, [key]: ticked });
  const { aliases } = chosenOf(preview, ticks);
  const group = (label: string, says: string, echoes: Schemas["Echo"][]) =>
    echoes.length > 0 && (
      <>
        <p>{says}</p>
        <EchoChoices label={label} echoes={echoes} ticked={(id) => ticks[id] ?? false} onTick={tick} />
      </>
    );
  return (
    <>
      {preview.name_parts?.map((part) => (
        <div key={part.name} className="stack">
          <Checkbox
            label={`Also erase “${part.name}”, in ${counted(part.count, "other place")}${part.same_person ? "" : ". It is not always this person"}`}
            checked={aliases.includes(part.name)}
            onChange={(ticked) => tick(part.name, ticked)}
          />
          <Items label={`Where “${part.name}” stands alone`} items={part.items} />
        </div>
      ))}
      {group(
        "Probably say it",
        "These probably say it in other words. They are forgotten, which can be undone. Tick those to erase instead.",
        preview.echoes.forgotten,
      )}
      {group("May say it", "These may say it too, and stay. Tick those to erase.", preview.echoes.possible)}
    </>
  );
}
