import { type ReactNode, useState } from "react";
import { useChange } from "../api/act";
import { cache } from "../api/cache";
import { api, result, type Schemas } from "../api/client";
import { keepLastAnswer, useAsk } from "../api/read";
import { openDialog } from "../frame/dialogs";
import { href, navigate } from "../frame/router";
import { counted } from "../lib/format";
import { Button } from "../ui/Button";
import { Dialog, FormError, useClose } from "../ui/Dialog";
import { Badge, Caution } from "../ui/Marks";
import { Loading } from "../ui/Placeholder";
import { type Aim, amountErased } from "./erasure";
import { Items } from "./Items";
import { chosenOf, Offers, type Ticks } from "./Offers";
import { OutOfReach } from "./OutOfReach";
import "./erase.css";

interface Props {
  /** As in "Erase this memory?". */
  what: string;
  aim: Aim;
  onErased?: () => void;
}

/** Shows what would go, and erases it if the user agrees. The receipt then takes the screen's place. */
export function openErase(props: Props) {
  openDialog(<EraseDialog {...props} />);
}

const usePreview = (aim: Aim) => useAsk("/v1/erasures/preview", aim, keepLastAnswer);

function widened(aim: Aim, { aliases, also }: ReturnType<typeof chosenOf>): Aim {
  return aliases.length + also.length ? { ...aim, aliases: [...(aim.aliases ?? []), ...aliases], also } : aim;
}

function EraseDialog({ what, aim, onErased }: Props) {
  const onClose = useClose();
  const [ticks, setTicks] = useState<Ticks>({});
  const offered = usePreview(aim).data;
  const body = offered ? widened(aim, chosenOf(offered, ticks)) : aim;
  const preview = usePreview(body);
  const ready = preview.data && !preview.isPlaceholderData;
  const erase = useChange(async () => {
    const receipt = await result(api.POST("/v1/erasures", { body }));
    onErased?.();
    navigate(href("erase", receipt.id), { replace: true });
    // Screens that were left still hold what they showed.
    cache.removeQueries({ type: "inactive" });
    onClose();
  });
  return (
    <Dialog wide title={`Erase ${what}?`}>
      <div className="dialog-body">
        {preview.data ? (
          <Preview preview={preview.data}>
            {offered && <Offers preview={offered} ticks={ticks} onChange={setTicks} />}
          </Preview>
        ) : (
          !preview.error && <Loading>Looking for it…</Loading>
        )}
        <FormError error={preview.error ?? erase.error} />
        {erase.isPending && <progress aria-label="Erasing, and rewriting the snapshots" />}
      </div>
      <div className="dialog-actions">
        <Button onClick={onClose}>{erase.isPending ? "Close" : "Cancel"}</Button>
        <Button variant="danger" disabled={!ready || erase.isPending} onClick={() => erase.mutate(undefined)}>
          Erase for good
        </Button>
      </div>
    </Dialog>
  );
}

function Preview({
  preview: { kind, phrases, erased, items, spared, out_of_reach, for_members, left_to_members },
  children,
}: {
  preview: Schemas["ErasurePreview"];
  children: ReactNode;
}) {
  const amount = amountErased(erased);
  return (
    <>
      <p>
        {amount ? `This erases ${amount}` : "The vault holds none of it now. This erases any of it"} from the vault, its
        snapshots and its backups, and keeps it from being brought in again. <strong>There is no undo.</strong>
      </p>
      {phrases && (
        <div className="inline wrap">
          <span className="soft">Looking for</span>
          {phrases.map((phrase) => (
            <Badge key={phrase}>
              <bdi>{phrase}</bdi>
            </Badge>
          ))}
        </div>
      )}
      <Items label="What is erased" items={items} />
      {for_members && (
        <Caution>
          <p>
            The other members lose {counted(for_members, "shared memory", "shared memories")} too, even what they have
            reworded.
            {kind === "block" && " To erase only your copy, leave the shared Block first."}
          </p>
        </Caution>
      )}
      {left_to_members && (
        <p className="soft">
          The other members keep {counted(left_to_members, "memory", "memories")} of theirs
          {kind === "block" ? "" : ", as forgotten"}.
        </p>
      )}
      {children}
      {spared.count > 0 && (
        <>
          <Caution>
            <p>
              The same words stay in {counted(spared.count, "other place")}: inside a longer word, in another Block, or
              in a memory that says more. Erasing them as a phrase, inside words too, reaches those.
            </p>
          </Caution>
          <Items label="What stays" items={spared.items} />
        </>
      )}
      <OutOfReach places={out_of_reach} />
    </>
  );
}
