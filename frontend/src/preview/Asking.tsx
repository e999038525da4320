import { CalendarClock, Folder, Gauge, ListTree, type LucideIcon, Plug, User } from "lucide-react";
import type { Schemas } from "../api/client";
import { useBlockList } from "../api/queries";
import { useClients, useClientTitle } from "../clients/clients";
import { useRoute } from "../frame/router";
import { parseDay, today } from "../lib/days";
import { count } from "../lib/format";
import { useKept } from "../lib/useKept";
import { useProjects } from "../projects/queries";
import { useRules } from "../sources/rules";
import { DayField } from "../ui/DayField";
import { Menu } from "../ui/Menu";

/** Who asks, where, when and for how much. */
export interface Asking {
  /** Empty for the owner. */
  client: string;
  /** A client's project folder, or the owner's Block. */
  place: string;
  clock: "" | "as_of" | "known_at";
  day: number;
  budget?: number;
  strategy: NonNullable<Schemas["RecallRequest"]["strategy"]>;
}

/** The address may name a Block, and a day as `at`. */
export function useAsking(block: string) {
  const day = parseDay(useRoute().params.get("at"));
  return useKept<Asking>(`asking ${block} ${day}`, {
    client: "",
    place: block,
    clock: day === undefined ? "" : "as_of",
    day: day ?? today() - 30,
    strategy: "relevance",
  });
}

type Option<Value> = [value: Value, title: string];

const budgets = [200, 400, 800, 2000, 8000];

export function AskingBar({ asking, onChange }: { asking: Asking; onChange: (asking: Asking) => void }) {
  const clients = useClients().data ?? [];
  const titleOf = useClientTitle();
  const rules = useRules().data ?? [];
  const projects = useProjects().data?.filter((project) => !project.missing) ?? [];
  const folders = new Set([...projects.map((project) => project.root), ...rules.map((rule) => rule.project)]);
  const blocks = useBlockList();
  const change = (part: Partial<Asking>) => onChange({ ...asking, ...part });
  const folderName = (path: string) => path.split(/[\\/]/).filter(Boolean).slice(-2).join("/");

  return (
    <div className="bar preview-asking">
      <Pick
        label="Ask as"
        icon={asking.client ? Plug : User}
        value={asking.client}
        options={[["", "As you"], ...clients.map(({ name }): Option<string> => [name, `As ${titleOf(name)}`])]}
        onChange={(client) => change({ client, place: client && asking.client ? asking.place : "" })}
      />
      <Pick
        label="Where"
        icon={Folder}
        value={asking.place}
        options={
          asking.client
            ? [
                ["", "In no project"],
                ...[...folders].map((folder): Option<string> => [folder, `In ${folderName(folder)}`]),
              ]
            : [["", "In all Blocks"], ...blocks.map(({ id, name }): Option<string> => [id, `In ${name}`])]
        }
        onChange={(place) => change({ place })}
      />
      <Pick
        label="When"
        icon={CalendarClock}
        value={asking.clock}
        options={[
          ["", "Now"],
          ["as_of", "As was true on"],
          ["known_at", "As Cairn knew on"],
        ]}
        onChange={(clock) => change({ clock })}
      />
      {asking.clock && <DayField label="Day" value={asking.day} onChange={(day) => change({ day })} />}
      <span className="grow" />
      <Pick
        label="Order"
        icon={ListTree}
        value={asking.strategy}
        options={[
          ["relevance", "Best first"],
          ["graph", "With links"],
          ["grouped", "By type"],
        ]}
        onChange={(strategy) => change({ strategy })}
      />
      <Pick
        label="Size"
        icon={Gauge}
        value={asking.budget}
        options={[[undefined, "Usual size"], ...budgets.map((n): Option<number> => [n, `${count(n)} tokens`])]}
        onChange={(budget) => change({ budget })}
      />
    </div>
  );
}

interface PickProps<Value> {
  label: string;
  icon: LucideIcon;
  value: Value;
  options: Option<NoInfer<Value>>[];
  onChange: (value: Value) => void;
}

function Pick<Value>({ label, icon, value, options, onChange }: PickProps<Value>) {
  const items = options.map(([option, title]) => ({ title, checked: option === value, run: () => onChange(option) }));
  return (
    <Menu label={label} variant="quiet" className={items[0]?.checked ? undefined : "changed"} icon={icon} items={items}>
      <span className="visually-hidden">{label}:</span>
      <span className="truncated">{items.find((item) => item.checked)?.title ?? "…"}</span>
    </Menu>
  );
}
