import { useQuery } from "@tanstack/react-query";
import { api, result, type Schemas } from "../api/client";

export type Memory = Schemas["MemoryDetail"];

export function useExplanation(ref: string, enabled = true) {
  return useQuery({
    queryKey: ["why", ref],
    queryFn: ({ signal }) => result(api.GET("/v1/memories/{ref}/why", { params: { path: { ref } }, signal })),
    enabled,
    gcTime: 10_000,
  });
}

export function useNeighbours(from: string) {
  return useQuery({
    queryKey: ["neighbours", from],
    queryFn: ({ signal }) => result(api.GET("/v1/graph", { params: { query: { from } }, signal })),
    gcTime: 10_000,
  });
}

export function useReaders(ref: string) {
  return useQuery({
    queryKey: ["readers", ref],
    queryFn: async ({ signal }) =>
      (await result(api.GET("/v1/memories/{ref}/readers", { params: { path: { ref } }, signal }))).readers,
    // A recall changes nothing in the vault, so the change feed does not tell of it.
    refetchInterval: 10_000,
    gcTime: 0,
  });
}

export function update(ref: string, body: Schemas["UpdateRequest"]) {
  return result(api.PATCH("/v1/memories/{ref}", { params: { path: { ref } }, body }));
}
