import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, result } from "../api/client";

export function useAgenda() {
  return useQuery({ queryKey: ["review"], queryFn: ({ signal }) => result(api.GET("/v1/review", { signal })) });
}

export const useReviewCount = () => useAgenda().data?.waiting;

export function useLatestDecisions(query: { all: boolean; limit: number }) {
  return useQuery({
    queryKey: ["review", "decisions", query],
    queryFn: async ({ signal }) =>
      (await result(api.GET("/v1/review/decisions", { params: { query }, signal }))).decisions,
    placeholderData: keepPreviousData,
  });
}
