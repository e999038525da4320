import { useClientTitle } from "../clients/clients";
import { clientOf } from "./item";

const others: Record<string, string> = { owner: "You", curator: "The curator" };

/** Names whoever made a change: "You", "The curator" or "Claude Code". */
export function useActorName() {
  const titleOf = useClientTitle();
  return (actor: string) => others[actor] ?? titleOf(clientOf(actor) ?? actor);
}
