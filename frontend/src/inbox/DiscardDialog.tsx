import { api, result } from "../api/client";
import { openDialog } from "../frame/dialogs";
import { counted } from "../lib/format";
import { amountsOf } from "../sources/ImportRow";
import { FormDialog } from "../ui/FormDialog";
import { toast } from "../ui/Toasts";

export const openDiscard = (entries: number) =>
  openDialog((close) => <DiscardDialog entries={entries} onClose={close} />);

function DiscardDialog({ entries, onClose }: { entries: number; onClose: () => void }) {
  const discard = async () => {
    const { conversations, memories } = await result(api.POST("/v1/inbox/discard", { body: {} }));
    toast({ message: `Discarded ${amountsOf({ conversations, memories }) || "nothing"}` });
  };
  return (
    <FormDialog title="Discard what is kept out?" action="Discard" danger onSubmit={discard} onClose={onClose}>
      <p>
        The inbox has {counted(entries, "entry", "entries")} from projects that you keep out of Cairn. Discarding takes
        all of that out of the vault. Your tools’ own files are not touched, so it can be read again if you remove the
        rule.
      </p>
    </FormDialog>
  );
}
