import { ChevronDown, X } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { openDialog } from "../frame/dialogs";
import { iconOf, stateName } from "../items/item";
import { useActorName } from "../items/useActorName";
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

/** Days start and end in the user's own time zone. */
const startOf = (day: Date) => new Date(day.setHours(0, 0, 0, 0)).toISOString();
const endOf = (day: Date) => new Date(day.setHours(23, 59, 59, 999)).toISOString();

function daysAgo(days: number): Date {
  const day = new Date();
  day.setDate(day.getDate() - days);
  return day;
}

export function FilterMenus({
  block,
  filters,
  onChange,
}: {
  block?: string;
  filters: Filters;
  onChange: (filters: Filters) => void;
}) {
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
  const pickDates = () => openDialog((close) => <DatesDialog onPick={(dates) => set(dates)()} onClose={close} />);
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
          ...Object.entries(periods).map(([title, days]) => period(title, startOf(daysAgo(days)))),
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

export function FilterMenu({
  label,
  chosen,
  items,
}: {
  label: string;
  chosen?: string;
  items: (MenuItem | "-" | false)[];
}) {
  return (
    <Menu label={label} items={items} variant="quiet" size="small" className={chosen ? "filter chosen" : "filter"}>
      <span className="truncated">{chosen || label}</span>
      <ChevronDown />
    </Menu>
  );
}

function DatesDialog({ onPick, onClose }: { onPick: (dates: Filters) => void; onClose: () => void }) {
  const [from, setFrom] = useState("");
  const [to, setTo] = useState("");
  const pick = async () => {
    if (from && to && from > to) throw new Error("The first day is after the last. Swap them.");
    const since = from ? startOf(new Date(`${from}T12:00`)) : undefined;
    const until = to ? endOf(new Date(`${to}T12:00`)) : undefined;
    const period = [since && `From ${fullDate(since)}`, until && `until ${fullDate(until)}`].filter(Boolean).join(" ");
    onPick({ period: capitalised(period), since, until });
  };
  return (
    <FormDialog title="Filter by date" action="Filter" disabled={!from && !to} onSubmit={pick} onClose={onClose}>
      <div className="field-row">
        <TextField label="First day" type="date" max="9998-12-31" value={from} onChange={setFrom} />
        <TextField label="Last day" type="date" max="9998-12-31" value={to} onChange={setTo} />
      </div>
    </FormDialog>
  );
}
