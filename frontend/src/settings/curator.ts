import { api, result, type Schemas } from "../api/client";

type Curator = Schemas["CuratorStatus"];

export const retryCurator = () => result(api.POST("/v1/curator/retry", { body: {} }));

/** What is wrong that trying again may mend. */
export function troubleOf({ problem, endpoint }: Curator): string | undefined {
  if (problem || endpoint?.state !== "unfit") return problem;
  return `${endpoint.model} on your server failed its self-test, so rules do its work.`;
}

/** As in "llama3 for work, and rules for the rest". `blocks` is how many there are to curate. */
export function whoCurates({ model, endpoint }: Curator, blocks: number): string {
  const local = model || "rules";
  if (!endpoint) return local;
  const remote = endpoint.state === "unfit" ? "rules" : `${endpoint.model || "a model"} on your server`;
  if (remote === local || endpoint.blocks.length >= blocks) return remote;
  return `${remote} for ${endpoint.blocks.join(", ")}, and ${local} for the rest`;
}
