import { act } from "../api/act";
import { api, type Block, result } from "../api/client";
import { updateBlock } from "../blocks/block";
import { openDialog } from "../frame/dialogs";
import { counted } from "../lib/format";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Row } from "../ui/Page";
import { openErase } from "./EraseDialog";

const usualLimits = [0, 7, 30, 90, 365];

export function MessageLimitRow({ block }: { block: Block }) {
  const limit = block.message_days ?? 0;
  const choose = (days: number) =>
    act(async () => {
      const save = () => updateBlock(block, { message_days: days });
      const params = { path: { ref: block.id }, query: { days } };
      const { messages } = await result(api.GET("/v1/blocks/{ref}/expiring", { params }));
      if (messages === 0) return save();
      return openDialog((close) => (
        <FormDialog title="Erase older messages?" action="Erase them" danger onSubmit={save} onClose={close}>
          <p>
            This erases {counted(messages, "message")} from more than {counted(days, "day")} ago, for good. The memories
            learnt from them stay.
          </p>
        </FormDialog>
      ));
    });
  return (
    <Row title="Keep messages" note="Older ones are erased for good. The memories learnt from them stay.">
      <Select
        inline
        label="Keep messages"
        options={[...new Set([...usualLimits, limit])].map((days): [string, string] => [
          String(days),
          days ? `For ${counted(days, "day")}` : "Always",
        ])}
        value={String(limit)}
        onChange={(days) => choose(Number(days))}
      />
    </Row>
  );
}

export function EraseBlockRow({ block }: { block: Block }) {
  return (
    <Row title="Erase this Block" note="For good, from the vault and its snapshots.">
      <Button
        variant="danger"
        onClick={() => openErase({ what: block.name, aim: { kind: "block", target: block.id } })}
      >
        Erase…
      </Button>
    </Row>
  );
}
