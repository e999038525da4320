import { useQuery } from "@tanstack/react-query";
import { api, result } from "../api/client";
import { readHandoff } from "../projects/queries";

const projectsTried = 5;

/**
 * The handoff of the latest project that has one, or null. What waits in the inbox comes last, since no tool would be
 * told it.
 */
export function useFirstAnswer(enabled: boolean) {
  return useQuery({
    queryKey: ["first handoff"],
    queryFn: async ({ signal }) => {
      const { repositories } = await result(api.GET("/v1/repositories", { signal }));
      const waits = (blocks: string[]) => Number(blocks.every((block) => block === "inbox"));
      repositories.sort((a, b) => waits(a.blocks) - waits(b.blocks));
      for (const { label } of repositories.slice(0, projectsTried)) {
        const handoff = await readHandoff(label, signal);
        if (handoff) return handoff;
      }
      return null;
    },
    enabled,
    gcTime: 0,
  }).data;
}
