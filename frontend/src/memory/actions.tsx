import { Copy, Eraser, EyeOff, FolderInput, Pencil, Pin, PinOff, Quote, RotateCcw, Tag } from "lucide-react";
import { useRef } from "react";
import { act } from "../api/act";
import { api, at, result, type Schemas } from "../api/client";
import { openErase } from "../erase/EraseDialog";
import type { Command } from "../frame/commands";
import { openDialog } from "../frame/dialogs";
import type { Entry } from "../items/item";
import { capitalised, count, counted, quoted, sentences } from "../lib/format";
import { copyText } from "../lib/native";
import { Button, IconButton } from "../ui/Button";
import { Menu } from "../ui/Menu";
import { MoveDialog, TagDialog } from "./BulkDialogs";
import { EditDialog } from "./EditDialog";
import { openEchoes, tellOfEchoes } from "./echoes";

type Target = Pick<Entry, "id" | "kind" | "block" | "state" | "pinned" | "tags" | "work">;
type Change = Omit<Schemas["BulkRequest"], "ids">;
export type Actions = ReturnType<typeof useActions>;

const pastTense: Record<Change["action"], string> = {
  move: "moved",
  tag: "tagged",
  untag: "untagged",
  pin: "pinned",
  unpin: "unpinned",
  forget: "forgotten",
  restore: "restored",
};

function outcomeOf(targets: Pick<Target, "kind" | "work">[], { action, block }: Change, done: Schemas["BulkOutcome"]) {
  const n = Object.values(done.changed).flat().length;
  const kinds = new Set(targets.map((target) => target.kind));
  const takesMessages = kinds.has("message") && action === "forget";
  const [one, many] = takesMessages ? [kinds.size > 1 ? "item" : "message"] : ["memory", "memories"];
  const single = targets.every((target) => target.work) ? "work" : one;
  const what = n === 0 ? "Nothing" : n === 1 ? capitalised(single) : counted(n, one, many);
  const [echoes, back] = [tellOfEchoes(done.echoes ?? []), offerBack(done.replaced ?? [])];
  const duplicates = done.duplicates && `${counted(done.duplicates, "duplicate")} left out.`;
  const hidden = action === "forget" ? `No AI tool can recall ${n === 1 ? "it" : "them"} now.` : undefined;
  return {
    message: `${what} ${pastTense[action]}${block ? ` to ${block}` : ""}`,
    detail: sentences(duplicates, echoes?.detail, back?.detail) || hidden,
    offer: back?.offer ?? echoes?.offer,
  };
}

function change(targets: Pick<Target, "id" | "kind" | "work">[], wanted: Change): Promise<boolean> {
  const body = { ...wanted, ids: targets.map((target) => target.id) };
  return act(
    () => result(api.POST("/v1/bulk", { body })),
    (done) => outcomeOf(targets, wanted, done),
  );
}

/** What a toast says of the memories that forgotten ones had replaced. */
function offerBack(replaced: Schemas["Named"][]) {
  const [first, second] = replaced;
  if (!first) return undefined;
  const old = replaced.map(({ id }) => ({ id, kind: "memory" as const }));
  const example = quoted(first.text);
  return {
    detail: second ? `${count(old.length)} had been replaced, such as ${example}.` : `It had replaced ${example}.`,
    offer: { label: `Restore the old ${second ? "ones" : "one"}`, run: () => change(old, { action: "restore" }) },
  };
}

/** What can be done to one entry or to many, as commands. */
export function useActions(targets: Target[], onChanged?: () => void) {
  const busy = useRef(false);
  async function apply(wanted: Change) {
    // Until the list has reloaded, a second press would be about the same entries.
    if (busy.current) return;
    busy.current = true;
    if (await change(targets, wanted)) onChanged?.();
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
        run: () => openDialog(<EditDialog id={only.id} />),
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
      run: () => openDialog(<TagDialog targets={current} onChange={apply} />),
    }),
    move: offer(memories.length, {
      title: "Move to a Block…",
      icon: FolderInput,
      keys: "m",
      run: () =>
        openDialog(
          <MoveDialog
            from={memories.map((memory) => memory.block)}
            onMove={(block) => apply({ action: "move", block })}
          />,
        ),
    }),
    copy:
      only &&
      offer(true, {
        title: "Copy the text",
        icon: Copy,
        keys: "c",
        run: () => act(() => copy(only.id), { message: "Copied" }),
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
