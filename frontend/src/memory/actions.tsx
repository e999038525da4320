import { Copy, Eraser, EyeOff, FolderInput, Pencil, Pin, PinOff, Quote, RotateCcw, Tag } from "lucide-react";
import { useRef } from "react";
import { act } from "../api/act";
import { api, at, result, type Schemas } from "../api/client";
import { openErase } from "../erase/EraseDialog";
import type { Command } from "../frame/commands";
import { openDialog } from "../frame/dialogs";
import type { Entry } from "../items/item";
import { capitalised, count, counted } from "../lib/format";
import { copyText } from "../lib/native";
import { Button, IconButton } from "../ui/Button";
import { Menu } from "../ui/Menu";
import { MoveDialog, TagDialog } from "./BulkDialogs";
import { EditDialog } from "./EditDialog";
import { openEchoes, tellOfEchoes } from "./echoes";

type Target = Pick<Entry, "id" | "kind" | "block" | "state" | "pinned" | "tags" | "work">;
type Change = Omit<Schemas["BulkRequest"], "ids">;
export type Actions = ReturnType<typeof useActions>;

const effects: Record<Change["action"], [done: string, opposite: Change["action"]]> = {
  move: ["moved", "move"],
  tag: ["tagged", "untag"],
  untag: ["untagged", "tag"],
  pin: ["pinned", "unpin"],
  unpin: ["unpinned", "pin"],
  forget: ["forgotten", "restore"],
  restore: ["restored", "forget"],
};

const quotedLength = 120;

const bulk = (body: Schemas["BulkRequest"]) => result(api.POST("/v1/bulk", { body }));

function outcomeOf(targets: Target[], change: Change, { changed, duplicates }: Schemas["BulkOutcome"]) {
  const [done, opposite] = effects[change.action];
  const n = Object.values(changed).flat().length;
  const kinds = new Set(targets.map((target) => target.kind));
  const [one, many] =
    !kinds.has("message") || opposite !== "restore" ? ["memory", "memories"] : [kinds.size > 1 ? "item" : "message"];
  const single = targets.every((target) => target.work) ? "work" : one;
  const what = n === 0 ? "Nothing" : n === 1 ? capitalised(single) : counted(n, one, many);
  const undo = async () => {
    for (const [block, ids] of Object.entries(changed)) await bulk({ ...change, action: opposite, block, ids });
  };
  // Forgetting is not the way back for what was superseded or archived.
  const reversible = change.action !== "restore" || targets.every((target) => target.state === "forgotten");
  const hidden = change.action === "forget" ? `No AI tool can recall ${n === 1 ? "it" : "them"} now.` : undefined;
  return {
    message: `${what} ${done}${change.block ? ` to ${change.block}` : ""}`,
    detail: duplicates ? `${counted(duplicates, "duplicate")} left out.` : hidden,
    undo: n > 0 && reversible ? undo : undefined,
  };
}

/** What a toast says of the memories that forgotten ones had replaced. */
function offerBack(replaced: Schemas["Named"][]) {
  const [first] = replaced;
  if (!first) return undefined;
  const one = replaced.length === 1;
  const quoted = `“${first.text.length > quotedLength ? `${first.text.slice(0, quotedLength)}…` : first.text}”`;
  const restore = () =>
    act(
      () => bulk({ action: "restore", ids: replaced.map((old) => old.id) }),
      ({ duplicates }) => ({
        message: `${one && !duplicates ? "Memory" : counted(replaced.length - duplicates, "memory", "memories")} restored`,
        detail: duplicates ? `${counted(duplicates, "duplicate")} left out.` : undefined,
      }),
    );
  return {
    detail: one ? `It had replaced ${quoted}.` : `${count(replaced.length)} had been replaced, such as ${quoted}.`,
    offer: { label: one ? "Restore the old one" : "Restore the old ones", run: restore },
  };
}

/** What can be done to one entry or to many, as commands. Each can be undone. */
export function useActions(targets: Target[], onChanged?: () => void) {
  const busy = useRef(false);
  async function apply(change: Change) {
    // Until the list has reloaded, a second press would be about the same entries.
    if (busy.current) return;
    busy.current = true;
    const ids = targets.map((target) => target.id);
    if (
      await act(
        () => bulk({ ...change, ids }),
        (done) => {
          const [echoes, back] = [tellOfEchoes(done.echoes ?? []), offerBack(done.replaced ?? [])];
          const outcome = outcomeOf(targets, change, done);
          const detail = [done.duplicates > 0 && outcome.detail, echoes?.detail, back?.detail]
            .filter(Boolean)
            .join(" ");
          return { ...outcome, ...echoes, ...back, detail: detail || outcome.detail };
        },
      )
    )
      onChanged?.();
    busy.current = false;
  }

  const memories = targets.filter((target) => target.kind === "memory");
  const current = memories.filter((memory) => memory.state === "current");
  const single = targets.length === 1 ? targets[0] : undefined;
  const only = targets.length === 1 ? memories[0] : undefined;
  const pinned = current.every((memory) => memory.pinned);
  const offer = (when: unknown, command: Command) => (when ? { ...command, section: "Selection" } : undefined);
  const copy = async (ref: string) => copyText((await result(api.GET("/v1/memories/{ref}", at(ref)))).text);

  const named = {
    edit:
      only &&
      offer(current.length, {
        title: "Edit",
        icon: Pencil,
        keys: "e",
        run: () => openDialog((close) => <EditDialog id={only.id} onClose={close} />),
      }),
    pin: offer(current.length, {
      title: pinned ? "Unpin" : "Pin",
      icon: pinned ? PinOff : Pin,
      keys: "p",
      run: () => apply({ action: pinned ? "unpin" : "pin" }),
    }),
    tag: offer(current.length, {
      title: "Tag…",
      icon: Tag,
      keys: "t",
      run: () => openDialog((close) => <TagDialog targets={current} onChange={apply} onClose={close} />),
    }),
    move: offer(memories.length, {
      title: "Move to a Block…",
      icon: FolderInput,
      keys: "m",
      run: () =>
        openDialog((close) => (
          <MoveDialog
            from={memories.map((memory) => memory.block)}
            onMove={(block) => apply({ action: "move", block })}
            onClose={close}
          />
        )),
    }),
    copy:
      only &&
      offer(true, {
        title: "Copy the text",
        icon: Copy,
        keys: "c",
        run: () =>
          act(
            () => copy(only.id),
            () => ({ message: "Copied" }),
          ),
      }),
    restore: offer(
      targets.some((target) => target.state !== "current"),
      { title: "Restore", icon: RotateCcw, keys: "r", run: () => apply({ action: "restore" }) },
    ),
    forget: offer(
      targets.some((target) => target.state !== "forgotten"),
      { title: "Forget", icon: EyeOff, keys: "delete", run: () => apply({ action: "forget" }) },
    ),
    echoes:
      single &&
      offer(single.state === "forgotten", {
        title: "See what repeats it",
        icon: Quote,
        run: () => openEchoes(single.id),
      }),
    erase:
      single &&
      offer(true, {
        title: "Erase…",
        icon: Eraser,
        run: () =>
          openErase({ what: `this ${single.work ? "work" : single.kind}`, aim: { kind: "memory", target: single.id } }),
      }),
  };
  return { ...named, all: Object.values(named).filter((command) => !!command) };
}

export function ActionButtons({ actions }: { actions: Actions }) {
  const { edit, pin, restore, tag, move, copy, echoes, forget, erase } = actions;
  return (
    <>
      {restore && (
        <Button size="small" onClick={restore.run}>
          Restore
        </Button>
      )}
      {[edit, pin, forget].map(
        (action, i) =>
          action?.icon && (
            <IconButton key={i} icon={action.icon} label={action.title} keys={action.keys} onClick={action.run} />
          ),
      )}
      {(move || erase) && (
        <Menu label="More actions" items={[tag, move, copy, echoes, erase && { ...erase, danger: true }]} />
      )}
    </>
  );
}
