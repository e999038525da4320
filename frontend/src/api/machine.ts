import { useQuery } from "@tanstack/react-query";
import { reworded } from "./advice";
import type { Name } from "./cache";
import { ApiError, reach } from "./client";
import type { FoundProjects, HistoryList, ToolList } from "./desktop";
import { reading } from "./read";

/** Calls desktop/machine, which reaches what lies outside the vault. */
export async function askMachine<Answer>(
  method: string,
  path: string,
  body?: object,
  signal?: AbortSignal,
): Promise<Answer> {
  const response = await reach(`/desktop/machine/${path}`, {
    method,
    signal,
    body: body instanceof ArrayBuffer ? body : body && JSON.stringify(body),
  });
  const answer = await response.json().catch(() => undefined);
  if (!response.ok || answer === undefined) throw new ApiError(answer);
  return reworded(answer);
}

function useMachine<Answer>(name: Name, path: string) {
  return useQuery(reading(name, [], () => askMachine<Answer>("GET", path)));
}

export const useTools = () => useMachine<ToolList>("tools", "tools");

/** For a screen that only shows their names, and so need not read any tool's files again. */
export const useKnownTools = () => useMachine<ToolList>("known tools", "tools");

export const useHistories = () => useMachine<HistoryList>("histories", "histories");

export const useFoundProjects = () => useMachine<FoundProjects>("found projects", "projects");
