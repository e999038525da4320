import { api, result } from "../api/client";
import type { Tool } from "../api/desktop";
import { putSetting, useSettings } from "../api/settings";
import { nameOption } from "../blocks/block";
import { useOpenBlocks } from "../clients/clients";
import { noRule } from "./rules";

const key = "repositories-block";
const off = "off";

/** CodeBlock in Go. */
export const codeBlock = "code";

/** The Block for repositories that have no rule. It is noRule if they wait in the inbox. */
export function useRepositoriesBlock(): string {
  const block = useSettings().data?.[key] ?? off;
  return block === off ? noRule : block;
}

/** What that Block can be, for a select. */
export function useRepositoriesPlaces(): [value: string, label: string][] {
  const places = useOpenBlocks().map(nameOption);
  if (!places.some(([name]) => name.toLowerCase() === codeBlock))
    places.push([codeBlock, `${codeBlock} (a new Block)`]);
  return [...places, [noRule, "Inbox"]];
}

/**
 * Makes the Block if there is none, and returns what left the inbox for it. Those of the tools that work on code, and
 * have access already, are granted it.
 */
export async function keepRepositories(block: string, tools: Tool[] = []) {
  if (block === noRule) return putSetting(key, off);
  const clients = tools.filter((tool) => tool.codes).map((tool) => tool.id);
  return result(api.PUT("/v1/repositories/block", { body: { block, clients } }));
}
