import { useState } from "react";
import { useBlocks } from "./api/queries";
import { NewBlockDialog } from "./blocks/NewBlockDialog";
import { Sidebar } from "./blocks/Sidebar";
import { Browser } from "./items/Browser";
import { NewMemoryDialog } from "./items/NewMemoryDialog";
import { quit } from "./lib/native";
import { useShortcut } from "./lib/shortcuts";
import { ServiceScreen } from "./service/ServiceScreen";
import { StatusDialog } from "./service/StatusDialog";
import { useService } from "./service/useService";
import { Failure } from "./ui/Placeholder";
import "./App.css";

export function App() {
  const service = useService();
  const { data: blocks, error, refetch } = useBlocks(service.state.phase === "serving");
  const [chosenId, choose] = useState<string>();
  const [dialog, setDialog] = useState<"memory" | "block" | "status">();
  const block = blocks?.find((b) => b.id === chosenId) ?? blocks?.find((b) => b.active) ?? blocks?.[0];
  const ready = service.state.phase === "serving" && blocks && block;
  const close = () => setDialog(undefined);

  useShortcut("q", quit, { inDialogs: true });
  useShortcut("n", () => ready && setDialog("memory"));

  return (
    <>
      {ready ? (
        <div className="app">
          <Sidebar
            blocks={blocks}
            current={block}
            onChoose={choose}
            onNewBlock={() => setDialog("block")}
            onShowStatus={() => setDialog("status")}
          />
          <Browser block={block} onNewMemory={() => setDialog("memory")} />
        </div>
      ) : (
        <main className="app-message">
          {service.state.phase === "serving" && error ? (
            <Failure title="Your Blocks cannot be read" error={error} onRetry={refetch} />
          ) : (
            <ServiceScreen state={service.state} onStart={service.start} />
          )}
        </main>
      )}
      {/* Dialogs stand outside the screens, so that a draft outlasts a restart of the service. */}
      {dialog === "memory" && blocks && block && <NewMemoryDialog blocks={blocks} initial={block} onClose={close} />}
      {dialog === "block" && <NewBlockDialog onCreated={choose} onClose={close} />}
      {dialog === "status" && ready && <StatusDialog onClose={close} />}
    </>
  );
}
