import { useClientTitle } from "../clients/clients";
import { clientOf, memberOf } from "./item";

const others: Record<string, string> = { owner: "You", curator: "The curator" };

/** Names whoever made a change: "You", "The curator", "Claude Code" or a member of a shared Block. */
export function useActorName() {
  const titleOf = useClientTitle();
  return (actor: string) => others[actor] ?? memberOf(actor) ?? titleOf(clientOf(actor) ?? actor);
}
