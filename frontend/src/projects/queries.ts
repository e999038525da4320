import { useQuery } from "@tanstack/react-query";
import { api, result, type Schemas } from "../api/client";

export type Project = Schemas["RepositoryInfo"];

/** The latest to be worked in first. */
export function useProjects() {
  return useQuery({
    queryKey: ["projects"],
    queryFn: async ({ signal }) => (await result(api.GET("/v1/repositories", { signal }))).repositories,
  });
}

/** It takes a project's label, or none for the latest, and is null if no work is known. */
export async function readHandoff(project: string, signal: AbortSignal) {
  return (await result(api.GET("/v1/handoff", { params: { query: { project } }, signal }))).handoff ?? null;
}

export function useHandoff(project: string) {
  return useQuery({ queryKey: ["handoff", project], queryFn: ({ signal }) => readHandoff(project, signal) });
}
