import type { Schemas } from "../api/client";
import { useGet } from "../api/read";

export type Project = Schemas["RepositoryInfo"];

/** The latest to be worked in first. */
export const useProjects = () => useGet("/v1/repositories", {}, { select: (list) => list.repositories });

/** It takes a project's label, or none for the latest, and is null if no work is known. */
export function useHandoff(project: string, enabled = true) {
  return useGet("/v1/handoff", { query: { project } }, { select: ({ handoff }) => handoff ?? null, enabled });
}
