import { useBlocks } from "./api/queries";
import { OpenedDialog } from "./frame/dialogs";
import { Frame } from "./frame/Frame";
import { UnlockScreen } from "./keys/UnlockScreen";
import { quit } from "./lib/native";
import { useShortcut } from "./lib/shortcuts";
import { ServiceScreen } from "./service/ServiceScreen";
import { useService } from "./service/useService";
import { Failure } from "./ui/Placeholder";

export function App() {
  const service = useService();
  const serving = service.state.phase === "serving";
  const { data: blocks, error, refetch } = useBlocks(serving);
  useShortcut("q", quit);

  return (
    <>
      {serving && blocks ? (
        <Frame />
      ) : (
        <main className="app-message">
          {serving && error ? (
            <Failure title="Your Blocks cannot be read" error={error} onRetry={refetch} />
          ) : service.state.phase === "locked" ? (
            <UnlockScreen />
          ) : (
            <ServiceScreen state={service.state} onStart={service.start} />
          )}
        </main>
      )}
      <OpenedDialog />
    </>
  );
}
