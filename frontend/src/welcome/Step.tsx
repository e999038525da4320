import { createContext, type ReactNode, useContext, useEffect, useRef } from "react";
import { useChange } from "../api/act";
import { useCommands } from "../frame/commands";
import { Button } from "../ui/Button";
import { FormError } from "../ui/Dialog";
import { Keys } from "../ui/Marks";

export const Steering = createContext<{ back?: () => void; next: () => void }>({ next: () => {} });

interface Props {
  title: string;
  lead: string;
  action?: string;
  disabled?: boolean;
  /** What the step's choices come to. If it fails, the step stays and says why. */
  onContinue?: () => Promise<unknown>;
  children: ReactNode;
}

const continueKeys = "mod+enter";

export function Step({ title, lead, action = "Continue", disabled, onContinue, children }: Props) {
  const { back, next } = useContext(Steering);
  const change = useChange(async () => onContinue?.());
  const blocked = disabled || change.isPending;
  const proceed = () => blocked || change.mutate(undefined, { onSuccess: next });
  useCommands([{ title: action, keys: continueKeys, keysOnly: true, run: proceed }]);

  const body = useRef<HTMLDivElement>(null);
  useEffect(() => (body.current?.querySelector<HTMLElement>("input[type=search]") ?? body.current)?.focus(), []);
  return (
    <main className="welcome-step">
      <div ref={body} className="welcome-scroll" tabIndex={0}>
        <div className="welcome-column">
          <header>
            <h1>{title}</h1>
            <p className="welcome-lead">{lead}</p>
          </header>
          {children}
        </div>
      </div>
      <footer>
        {back && (
          <Button size="large" onClick={back}>
            Back
          </Button>
        )}
        <div className="grow">
          <FormError error={change.error} />
        </div>
        <Keys keys={continueKeys} />
        <Button variant="primary" size="large" disabled={blocked} onClick={proceed}>
          {action}
        </Button>
      </footer>
    </main>
  );
}
