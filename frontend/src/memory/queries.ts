import { api, at, result, type Schemas } from "../api/client";
import { useGet } from "../api/read";

export type Memory = Schemas["MemoryDetail"];

export function useExplanation(ref: string, enabled = true) {
  return useGet("/v1/memories/{ref}/why", { path: { ref } }, { enabled, gcTime: 10_000 });
}

export function useNeighbours(from: string) {
  return useGet("/v1/graph", { query: { from } }, { gcTime: 10_000 });
}

export function useReaders(ref: string) {
  return useGet("/v1/memories/{ref}/readers", { path: { ref } }, { select: (list) => list.readers });
}

export function update(ref: string, body: Schemas["UpdateRequest"]) {
  return result(api.PATCH("/v1/memories/{ref}", { ...at(ref), body }));
}
