import { useEffect } from "react";
import { act } from "../api/act";
import { api, at, type Block, result, type Schemas } from "../api/client";
import { useBlockList } from "../api/queries";
import { useRoute } from "../frame/router";
import { counted } from "../lib/format";

/** The inbox holds what no rule places, and no client can be granted it. */
export function isInbox(block: Block): boolean {
  return block.name.toLowerCase() === "inbox";
}

/** Whether anything can be put in a Block by hand or by a tool. */
export function isOpen(block: Block): boolean {
  return !isInbox(block) && !block.archived_at;
}

export function contentsOf(block: Block): string {
  const memories = counted(block.memories, "memory", "memories");
  return block.messages ? `${memories} · ${counted(block.messages, "message")}` : memories;
}

/** A Block as an option of a select. */
export const nameOption = ({ name }: Block): [string, string] => [name, name];
export const idOption = ({ id, name }: Block): [string, string] => [id, name];

let lastOpened: string | undefined;

/** The Block whose screen is open, or else the one that was open last, or else the active one. */
export function useCurrentBlock(): Block | undefined {
  const blocks = useBlockList();
  const { id } = useRoute();
  const opened = blocks.find((block) => block.id === id);
  useEffect(() => {
    if (opened) lastOpened = opened.id;
  }, [opened]);
  const last = blocks.find((block) => block.id === lastOpened && isOpen(block));
  return opened ?? last ?? blocks.find((block) => block.active) ?? blocks[0];
}

export function updateBlock({ id: ref }: Block, body: Schemas["UpdateBlockRequest"]) {
  return result(api.PATCH("/v1/blocks/{ref}", { ...at(ref), body }));
}

export const activate = (block: Block) =>
  act(() => updateBlock(block, { active: true }), {
    message: `${block.name} is the active Block`,
    detail: "Tools use it unless their project has another.",
  });
