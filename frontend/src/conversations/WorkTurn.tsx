import { FoldVertical, UnfoldVertical } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "../api/client";
import { counted } from "../lib/format";
import { Button, IconButton } from "../ui/Button";
import { StepList } from "../work/StepList";
import { type Step, stepsOf } from "../work/steps";
import { TurnActions } from "./TurnActions";

const stepsShown = 8;

/** Of a long run of steps, the first few, and those that tell how it went. */
function chiefOf(steps: Step[]): Step[] {
  if (steps.length <= stepsShown) return steps;
  return steps.filter(({ kind }, i) => i < stepsShown / 2 || kind === "failed" || kind === "commit");
}

interface WorkTurnProps {
  message: Schemas["MessageInfo"];
  block: string;
  wanted: boolean;
}

/** What was done between two messages. It starts whole if a search has led here, since any step may be the match. */
export function WorkTurn({ message, block, wanted }: WorkTurnProps) {
  const [whole, setWhole] = useState(wanted);
  const steps = stepsOf(message.text);
  const shown = whole ? steps : chiefOf(steps);
  return (
    <article className="turn work" aria-label="Work" aria-current={wanted || undefined}>
      <div className="turn-actions">
        <IconButton
          icon={whole ? FoldVertical : UnfoldVertical}
          label={whole ? "Show it briefly" : "Show it in full"}
          onClick={() => setWhole(!whole)}
        />
        <TurnActions message={message} block={block} />
      </div>
      <div className="turn-steps">
        <StepList steps={shown} brief={!whole} />
        {shown.length < steps.length && (
          <Button variant="quiet" size="small" onClick={() => setWhole(true)}>
            Show {counted(steps.length - shown.length, "more step")}
          </Button>
        )}
      </div>
    </article>
  );
}
