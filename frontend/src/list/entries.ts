import { keepPreviousData, useQueries, useQuery } from "@tanstack/react-query";
import { api, result } from "../api/client";
import { reading, useGet } from "../api/read";
import type { operations } from "../api/schema";
import type { Entry } from "../items/item";

export type Listing = NonNullable<operations["browse"]["parameters"]["query"]>;

const pageSize = 100;
export const searchLimit = 50;
/** maxBulk in Go. */
export const mostSelected = 5000;

export function browse(query: Listing, signal?: AbortSignal) {
  return result(api.GET("/v1/browse", { params: { query }, signal }));
}

function pageQuery(listing: Listing, page: number) {
  const query = { limit: listing.query ? searchLimit : pageSize, ...listing, offset: page * pageSize };
  const read = async (signal: AbortSignal) => ({ ...(await browse(query, signal)), query: query.query });
  // Every change reloads every page that is held, so pages that scroll away are let go.
  return { ...reading("/v1/browse", [query], read), gcTime: 0 };
}

/** The last answer stays up while the next is fetched, so that typing never blanks the list. */
export function useFirstPage(listing: Listing, enabled = true) {
  return useQuery({ ...pageQuery(listing, 0), enabled, placeholderData: enabled ? keepPreviousData : undefined });
}

export interface Rows {
  total: number;
  at: (index: number) => Entry | undefined;
  /** Undefined if it is on no page that is held. */
  indexOf: (id: string) => number | undefined;
}

/** Holds only the first page and the pages of the wanted rows, however long the list is. */
export function useRows(listing: Listing, first: ReturnType<typeof useFirstPage>, wanted: number[]): Rows {
  const total = first.data?.total ?? 0;
  const inList = first.isPlaceholderData ? [] : wanted.filter((row) => row >= pageSize && row < total);
  const numbers = [...new Set(inList.map((row) => Math.floor(row / pageSize)))];
  const later = useQueries({ queries: numbers.map((page) => pageQuery(listing, page)) });
  const pages = new Map(numbers.map((page, i) => [page, later[i]?.data?.entries])).set(0, first.data?.entries);
  return {
    total,
    at: (index) => pages.get(Math.floor(index / pageSize))?.[index % pageSize],
    indexOf(id) {
      for (const [page, entries] of pages) {
        const at = entries?.findIndex((entry) => entry.id === id) ?? -1;
        if (at >= 0) return page * pageSize + at;
      }
      return undefined;
    },
  };
}

export function useFacets(block: string | undefined) {
  return useGet("/v1/facets", { query: { block } }, { placeholderData: keepPreviousData });
}
