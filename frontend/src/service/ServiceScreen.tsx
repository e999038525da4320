import { Power } from "lucide-react";
import { RestoreDamaged } from "../snapshots/Restore";
import { Button } from "../ui/Button";
import { Failure, Loading, Placeholder } from "../ui/Placeholder";
import type { ServiceState } from "./useService";

/** What the window shows in place of the vault. */
export function ServiceScreen({ state, onStart }: { state: ServiceState; onStart: () => void }) {
  return (
    <>
      <h1 className="visually-hidden">Cairn</h1>
      {state.phase === "failed" ? (
        <Failure title="The vault cannot be opened" error={state.error} onRetry={onStart}>
          <RestoreDamaged error={state.error} onRestored={onStart} />
        </Failure>
      ) : state.phase === "stopped" ? (
        <Placeholder icon={<Power />} title="Cairn is not running">
          <p>Its service has stopped. It also starts when an AI tool or a command next needs your memory.</p>
          <Button variant="primary" onClick={onStart}>
            Start
          </Button>
        </Placeholder>
      ) : (
        <Loading>Opening your vault…</Loading>
      )}
    </>
  );
}
