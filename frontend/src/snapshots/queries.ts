import type { Schemas } from "../api/client";
import { useGet } from "../api/read";
import { fullTime } from "../lib/format";

export type Snapshot = Schemas["Snapshot"];

/** What the service calls the vault as it is. */
export const present = "now";

export const useSnapshots = () => useGet("/v1/snapshots");

export const reasons: Record<string, string | undefined> = {
  scheduled: "Scheduled",
  manual: "Taken by you",
  safety: "Taken before a restore",
};

/** Two may be taken in one minute, and the id tells them apart. */
export const nameOf = ({ id, taken }: Snapshot) => `${fullTime(taken)} (${id.slice(-8)})`;
