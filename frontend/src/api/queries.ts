import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api, result, type Schemas } from "./client";

const pageSize = 100;
export const searchLimit = 50;

export function useBlocks(enabled = true) {
  return useQuery({
    queryKey: ["blocks"],
    queryFn: async ({ signal }) => (await result(api.GET("/v1/blocks", { signal }))).blocks,
    enabled,
  });
}

/** The frame draws no screen until the Blocks have loaded. */
export function useBlockList() {
  return useBlocks().data ?? [];
}

export function useStatus() {
  return useQuery({ queryKey: ["status"], queryFn: ({ signal }) => result(api.GET("/v1/status", { signal })) });
}

export function useMemories(block: string) {
  return useInfiniteQuery({
    queryKey: ["memories", block],
    queryFn: ({ pageParam: cursor, signal }) =>
      result(api.GET("/v1/memories", { params: { query: { block, cursor, limit: pageSize } }, signal })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    // Every change reloads every page that is held, so a Block that is left gives its pages up.
    gcTime: 0,
  });
}

export function useMemory(ref: string) {
  return useQuery({
    queryKey: ["memory", ref],
    queryFn: ({ signal }) => result(api.GET("/v1/memories/{ref}", { params: { path: { ref } }, signal })),
  });
}

export type Search = Pick<Schemas["RecallRequest"], "query" | "blocks" | "only">;

/** The last results stay up while the next are fetched, so that typing never blanks the list. */
export function useSearch(search: Search) {
  return useQuery({
    queryKey: ["search", search],
    queryFn: ({ signal }) =>
      result(
        api.POST("/v1/recall", { body: { ...search, limit: searchLimit, skip_core: true, typing: true }, signal }),
      ),
    enabled: search.query !== "",
    placeholderData: search.query ? keepPreviousData : undefined,
    gcTime: 0,
  });
}
