import { Archive, ArrowUpToLine, CalendarX, type LucideIcon, Merge, Plus, Replace, Scale } from "lucide-react";
import { act } from "../api/act";
import { api, at, result, type Schemas } from "../api/client";
import { href } from "../frame/router";
import { ago, quoted } from "../lib/format";
import { Button } from "../ui/Button";
import { Badge } from "../ui/Marks";

/** What each decision did, what it would do, and how the second memory relates to the first. */
const kinds: Record<string, [icon: LucideIcon, done: string, proposed: string, other?: string]> = {
  add: [Plus, "Added", "Add"],
  merge: [Merge, "Merged", "Merge", "into"],
  supersede: [Replace, "Replaced", "Replace", "with"],
  expire: [CalendarX, "Ended", "End", "after"],
  flag: [Scale, "Flagged", "Flag", "against"],
  promote: [ArrowUpToLine, "Put in core", "Put in core"],
  prune: [Archive, "Archived", "Archive"],
};

export function Decision({ decision }: { decision: Schemas["DecisionInfo"] }) {
  const [Icon, done, proposed, joiner] = kinds[decision.action] ?? [Scale, decision.action, decision.action];
  const target = at(decision.id);
  const takeBack = () =>
    act(() => result(api.POST("/v1/decisions/{ref}/undo", target)), {
      message: `${decision.proposed ? "Dismissed the proposal" : "Took back the decision"} about ${quoted(decision.text)}`,
      detail: "The curator will not make it again.",
    });
  const accept = () => act(() => result(api.POST("/v1/decisions/{ref}/accept", target)));

  return (
    <li className="decision">
      <Icon />
      <div className="decision-text">
        <strong>{decision.proposed ? proposed : done}</strong>
        <a href={href("memories", decision.memory)} dir="auto">
          {decision.text.slice(0, 400)}
        </a>
        {decision.other && (
          <>
            <span className="soft">{joiner}</span>
            <a href={href("memories", decision.other)} dir="auto">
              {decision.other_text?.slice(0, 400)}
            </a>
          </>
        )}
        <p className="soft">
          {[decision.reason, `${decision.curator}, ${ago(decision.created_at)}`].filter(Boolean).join(" · ")}
        </p>
      </div>
      {decision.proposed && (
        <Button size="small" onClick={accept}>
          Accept
        </Button>
      )}
      {decision.undone_at ? (
        <Badge>Undone</Badge>
      ) : (
        <Button size="small" variant="quiet" onClick={takeBack}>
          {decision.proposed ? "Dismiss" : "Undo"}
        </Button>
      )}
    </li>
  );
}
