import { ChevronDown, X } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { openDialog } from "../frame/dialogs";
import { iconOf, stateName } from "../items/item";
import { useActorName } from "../items/useActorName";
import { endOfDay, parseDay, startOfDay, today } from "../lib/days";
import { capitalised, count, fullDate } from "../lib/format";
import { IconButton } from "../ui/Button";
import { TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Menu, type MenuItem } from "../ui/Menu";
import { type Listing, useFacets } from "./entries";

export type Filters = Pick<Listing, "type" | "tag" | "actor" | "state" | "pinned" | "since" | "until"> & {
  period?: string;
};

export const isFiltered = (filters: Filters) => Object.values(filters).some(Boolean);

const periods = { Today: 0, "Last 7 days": 6, "Last 30 days": 29, "Last 12 months": 364 };
const pastStates = ["superseded", "archived", "forgotten"];

interface FilterMenusProps {
  block?: string;
  filters: Filters;
  onChange: (filters: Filters) => void;
}

export function FilterMenus({ block, filters, onChange }: FilterMenusProps) {
  const { data: facets } = useFacets(block);
  const actorName = useActorName();
  const set = (change: Filters) => () => onChange({ ...filters, ...change });

  function facet(
    label: string,
    key: "type" | "tag" | "actor",
    values: Schemas["FacetValue"][] = [],
    name: (value: string) => string,
  ) {
    const chosen = filters[key];
    const items = values.map(({ value, count: n }) => ({
      title: name(value),
      icon: key === "type" ? iconOf({ type: value }) : undefined,
      note: count(n),
      checked: value === chosen,
      run: set({ [key]: value }),
    }));
    const any = { title: `Any ${label.toLowerCase()}`, checked: !chosen, run: set({ [key]: undefined }) };
    return (
      <FilterMenu label={label} chosen={chosen && name(chosen)} items={[any, items.length > 0 && "-", ...items]} />
    );
  }

  const period = (title: string, since?: string): MenuItem => ({
    title,
    checked: title === (filters.period ?? "Any date"),
    run: set({ period: since && title, since, until: undefined }),
  });
  const pickDates = () => openDialog(<DatesDialog onPick={(dates) => set(dates)()} />);
  const state = (title: string, n: number | undefined, state?: string, pinned?: boolean): MenuItem => ({
    title,
    note: count(n ?? 0),
    checked: state === filters.state && pinned === filters.pinned,
    run: set({ state, pinned }),
  });
  const inState = (state: string) => facets?.states.find(({ value }) => value === state)?.count;

  return (
    <div className="filters">
      {facet("Type", "type", facets?.types, capitalised)}
      {facet("Tag", "tag", facets?.tags, (tag) => `#${tag}`)}
      {facet("Client", "actor", facets?.actors, actorName)}
      <FilterMenu
        label="Date"
        chosen={filters.period}
        items={[
          period("Any date"),
          "-",
          ...Object.entries(periods).map(([title, days]) => period(title, startOfDay(today() - days))),
          { title: "Between two dates…", run: pickDates },
        ]}
      />
      <FilterMenu
        label="State"
        chosen={filters.pinned ? "Pinned" : filters.state && stateName(filters.state)}
        items={[
          state("Current", inState("current")),
          state("Pinned", facets?.pinned, undefined, true),
          "-",
          ...pastStates.map((past) => state(stateName(past), inState(past), past)),
        ]}
      />
      {isFiltered(filters) && <IconButton icon={X} label="Clear the filters" onClick={() => onChange({})} />}
    </div>
  );
}

interface FilterMenuProps {
  label: string;
  chosen?: string;
  items: (MenuItem | "-" | false)[];
}

export function FilterMenu({ label, chosen, items }: FilterMenuProps) {
  return (
    <Menu label={label} items={items} variant="quiet" size="small" className={chosen ? "filter chosen" : "filter"}>
      <span className="truncated">{chosen || label}</span>
      <ChevronDown />
    </Menu>
  );
}

function DatesDialog({ onPick }: { onPick: (dates: Filters) => void }) {
  const [from, setFrom] = useState("");
  const [to, setTo] = useState("");
  const [first, last] = [parseDay(from), parseDay(to)];
  const pick = async () => {
    if (from && to && from > to) throw new Error("The first day is after the last. Swap them.");
    const since = first === undefined ? undefined : startOfDay(first);
    const until = last === undefined ? undefined : endOfDay(last);
    const period = [since && `From ${fullDate(since)}`, until && `until ${fullDate(until)}`].filter(Boolean).join(" ");
    onPick({ period: capitalised(period), since, until });
  };
  return (
    <FormDialog title="Filter by date" action="Filter" disabled={(first ?? last) === undefined} onSubmit={pick}>
      <div className="field-row">
        <TextField label="First day" type="date" max="2999-12-31" value={from} onChange={setFrom} />
        <TextField label="Last day" type="date" max="2999-12-31" value={to} onChange={setTo} />
      </div>
    </FormDialog>
  );
}
