import { keepPreviousData } from "@tanstack/react-query";
import { useGet } from "../api/read";

export const useAgenda = () => useGet("/v1/review");

export const useReviewCount = () => useAgenda().data?.waiting;

export function useLatestDecisions(query: { all: boolean; limit: number }) {
  return useGet(
    "/v1/review/decisions",
    { query },
    { select: (list) => list.decisions, placeholderData: keepPreviousData },
  );
}
