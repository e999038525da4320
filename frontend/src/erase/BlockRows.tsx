import { act } from "../api/act";
import { api, type Block, result } from "../api/client";
import { updateBlock } from "../blocks/block";
import { ask } from "../frame/ask";
import { counted } from "../lib/format";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { Row } from "../ui/Page";
import { openErase } from "./EraseDialog";

const usualLimits = [0, 7, 30, 90, 365];

export function MessageLimitRow({ block }: { block: Block }) {
  const limit = block.message_days ?? 0;
  const choose = (days: number) =>
    act(async () => {
      const save = () => updateBlock(block, { message_days: days });
      if (!days) return save();
      const params = { path: { ref: block.id }, query: { days } };
      const { messages } = await result(api.GET("/v1/blocks/{ref}/expiring", { params }));
      const age = counted(days, "day");
      const now = messages ? `This erases ${counted(messages, "message")} from more than ${age} ago, for good.` : "";
      return ask({
        title: "Erase older messages?",
        text: `${now} From now on each message is erased once it is ${age} old. The memories learnt from them stay.`,
        action: messages ? "Erase them" : "Set the limit",
        danger: true,
        onSubmit: save,
        tell: { message: `${block.name} keeps its messages for ${age}` },
      });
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
