import { api, at, result, type Schemas } from "../api/client";
import type { Connected } from "../api/desktop";
import { askMachine, useKnownTools } from "../api/machine";
import { useBlockList } from "../api/queries";
import { useGet } from "../api/read";
import { isOpen } from "../blocks/block";

export type Client = Schemas["ClientInfo"];
export type Grant = Schemas["GrantInfo"];
export type Right = Grant["right"];

export const useClients = () => useGet("/v1/clients", {}, { select: (list) => list.clients });

/** The Blocks that a client can be granted, or the inbox sorted into. */
export function useOpenBlocks() {
  return useBlockList().filter(isOpen);
}

/** Gives "Claude Code" for claude-code. A client that Cairn does not know goes by its own name. */
export function useClientTitle() {
  const tools = useKnownTools().data?.tools;
  const titleOf = (name: string) => tools?.find((tool) => tool.id === name)?.title ?? name;
  return (name: string) => {
    const claimed = name.match(/^openmemory:(.+)/)?.[1];
    return claimed ? `${titleOf(claimed)} (OpenMemory)` : titleOf(name);
  };
}

export function vendorNotice(title = "a tool") {
  return `What ${title} recalls is sent to the company behind it.`;
}

export const grantOn = (client: Client, block: string) => client.grants.find((grant) => grant.block === block);

export function revoke(ref: string, block?: string) {
  return result(api.DELETE("/v1/clients/{ref}/grants", { params: { path: { ref }, query: { block } } }));
}

export function setRight(client: string, block: string, right?: Right, expires_at?: string) {
  if (!right) return revoke(client, block);
  return result(api.POST("/v1/clients/{ref}/grants", { ...at(client), body: { block, right, expires_at } }));
}

export function setPaused(client: string, paused: boolean) {
  return result(api.PATCH("/v1/clients/{ref}", { ...at(client), body: { paused } }));
}

export function removeClient(client: string) {
  return result(api.DELETE("/v1/clients/{ref}", at(client)));
}

export interface Access {
  blocks: string[];
  /** "mixed" keeps a client's right on each Block that it has, and lets it read any other. */
  right: Right | "mixed";
}

export const grantsOf = ({ blocks, right }: Access): Grant[] =>
  blocks.map((block) => ({ block, right: right === "write" ? right : "read" }));

/** The grants that a form about a client shows and may change. Those that have lapsed stay as they are. */
export function useGrantsHeld(name?: string): Grant[] {
  const client = useClients().data?.find((client) => client.name === name?.trim().toLowerCase());
  return client?.grants.filter((grant) => !grant.expired && !grant.archived) ?? [];
}

/**
 * Changes only what differs from the grants that the client holds. A time limit outlasts a change of right. It goes in
 * order, because a client that is not granted the active Block falls back on its first.
 */
export async function changeAccess(client: string, held: Grant[], access: Access) {
  const answers = [];
  for (const { block, right } of grantsOf(access)) {
    const was = held.find((grant) => grant.block === block);
    if (was && (access.right === "mixed" || was.right === right)) continue;
    answers.push(await setRight(client, block, right, was?.expires_at));
  }
  for (const { block } of held) {
    if (!access.blocks.includes(block)) answers.push(await revoke(client, block));
  }
  return answers;
}

/** With no Blocks, the tool keeps its grants. Without `hooks`, it keeps what hooks it has. */
export function connectTool(id: string, access?: Access, hooks?: boolean) {
  const read_only = access && access.right !== "write";
  return askMachine<Connected>("PUT", `tools/${id}`, { blocks: access?.blocks, read_only, hooks });
}

export function disconnectTool(id: string) {
  return askMachine<Connected>("DELETE", `tools/${id}`);
}
