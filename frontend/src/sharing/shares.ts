import { api, result, type Schemas } from "../api/client";
import { useGet } from "../api/read";
import { counted } from "../lib/format";

export type Share = Schemas["ShareInfo"];
export type Member = Schemas["MemberInfo"];
export type Report = Schemas["SyncReport"];

export const roleNotes: Record<Member["role"], string> = {
  reader: "Gets the shared memories, and can change none.",
  writer: "Can also add, edit and forget them.",
  admin: "Can also invite and remove people, and erase a memory for everyone.",
};

export const useShares = () => useGet("/v1/shares", {}, { select: (list) => list.shares });

export async function syncNow(share: Share) {
  const { blocks } = await result(api.POST("/v1/sharing/sync", { body: { block: share.block_id } }));
  return blocks[0];
}

/** What a sync passed over or put right, a sentence each. */
export function remarksOn(report: Report): string[] {
  const remarks: [number, string, string][] = [
    [report.damaged, "file", "incomplete or altered, and not read until whole again"],
    [report.waiting, "file", "waiting for a key, or for a newer Cairn"],
    [report.refused, "file", "refused, as not from a member who may write"],
    [report.repaired, "file", "lost or altered on the way, and written again"],
    [report.left_out, "change", "left out, as invalid, erased here or already in another Block"],
  ];
  return remarks.filter(([n]) => n > 0).map(([n, noun, reason]) => `${counted(n, noun)} ${reason}.`);
}
