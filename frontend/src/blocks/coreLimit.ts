import { act } from "../api/act";
import { api, at, type Block, result } from "../api/client";
import { counted } from "../lib/format";
import { leftCore } from "../memory/effects";
import { updateBlock } from "./block";

async function coreOf(block: Block) {
  const { entries } = await result(api.GET("/v1/blocks/{ref}/core", at(block.id)));
  return entries.map((entry) => entry.id);
}

/** The service does not say which entries a lower limit pushed out, so core is compared. */
export function setCoreLimit(block: Block, tokens: number) {
  let before: string[] = [];
  return act(
    async () => {
      before = await coreOf(block);
      return updateBlock(block, { core_cap: tokens });
    },
    async () => {
      const after = await coreOf(block);
      const detail = await leftCore(before.filter((id) => !after.includes(id)));
      return { message: `The core of ${block.name} can take ${counted(tokens, "token")}`, detail };
    },
  );
}
