import { useQuery } from "@tanstack/react-query";
import { ApiError, reach, type Schemas } from "./client";

// What lies outside the vault. The types are those of desktop/machine in Go.

export interface Tool {
  id: string;
  title: string;
  /** It can run hooks. */
  hooks: boolean;
  /** It is for working on code, and so is offered the history of repositories. */
  codes: boolean;
  installed: boolean;
  configured: boolean;
  hooked: boolean;
  problem?: Schemas["Failure"];
}

export interface Connected {
  notes?: string[];
}

export interface FoundProject {
  project: string;
  conversations: number;
  /** Without a rule it goes to the Block for repositories. */
  repository: boolean;
}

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
  return answer;
}

/** The change feed says nothing about the disk, so these are read again when the user comes back. */
const outsideTheFeed = { refetchOnMount: "always", refetchOnWindowFocus: "always" } as const;

const readTools = () => askMachine<{ tools: Tool[]; command: string }>("GET", "tools");

export function useTools() {
  return useQuery({ queryKey: ["tools"], queryFn: readTools, ...outsideTheFeed });
}

/** For their names, which never change, so that a screen which only shows those reads no tool's files again. */
export function useKnownTools() {
  return useQuery({
    queryKey: ["known tools"],
    queryFn: readTools,
    staleTime: "static",
    gcTime: Number.POSITIVE_INFINITY,
  });
}

/** "static" keeps an ingest, which changes the vault many times a second, from walking the folders as often. */
const readOncePerVisit = { staleTime: "static", gcTime: 0 } as const;

export function useHistories() {
  return useQuery({
    queryKey: ["histories"],
    queryFn: () => askMachine<{ histories: Schemas["Source"][]; home: string }>("GET", "histories"),
    ...readOncePerVisit,
  });
}

export function useFoundProjects() {
  return useQuery({
    queryKey: ["found projects"],
    queryFn: () => askMachine<{ projects: FoundProject[]; partial: boolean; ages: number[] }>("GET", "projects"),
    ...readOncePerVisit,
  });
}
