import { useQuery } from "@tanstack/react-query";
import { api, result, type Schemas } from "../api/client";
import { fullTime } from "../lib/format";

export type Snapshot = Schemas["Snapshot"];

/** What the service calls the vault as it is. */
export const present = "now";
export const differencesShown = 200;

export function useSnapshots() {
  return useQuery({ queryKey: ["snapshots"], queryFn: ({ signal }) => result(api.GET("/v1/snapshots", { signal })) });
}

/** A comparison copies each snapshot, so it is not repeated at every change to the vault. */
export function useDiff(from: string, to: string) {
  const body = { from, to, limit: differencesShown };
  return useQuery({
    queryKey: ["snapshot diff", from, to],
    queryFn: ({ signal }) => result(api.POST("/v1/snapshots/diff", { body, signal })),
    staleTime: "static",
    gcTime: 0,
  });
}

export const reasons: Record<string, string | undefined> = {
  scheduled: "Scheduled",
  manual: "Taken by you",
  safety: "Taken before a restore",
};

/** Two may be taken in one minute, and the id tells them apart. */
export const nameOf = ({ id, taken }: Snapshot) => `${fullTime(taken)} (${id.slice(-8)})`;
