import { useQuery } from "@tanstack/react-query";
import { readHandoff } from "../projects/queries";

/** The handoff of the latest project that has one, or null. */
export function useFirstAnswer(enabled: boolean) {
  return useQuery({ queryKey: ["first handoff"], queryFn: ({ signal }) => readHandoff("", signal), enabled, gcTime: 0 })
    .data;
}
