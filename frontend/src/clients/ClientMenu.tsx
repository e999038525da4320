import { Ban, History, Pause, Play, Trash2, Unplug } from "lucide-react";
import { act } from "../api/act";
import { useTools } from "../api/machine";
import { openDialog } from "../frame/dialogs";
import { FormDialog } from "../ui/FormDialog";
import { Menu } from "../ui/Menu";
import { toast } from "../ui/Toasts";
import { type Client, disconnectTool, reinstate, removeClient, revoke, setPaused } from "./clients";

interface Props {
  client: Client;
  title: string;
}

export function ClientMenu({ client, title, onShowLog }: Props & { onShowLog: () => void }) {
  const { name } = client;
  const configured = useTools().data?.tools.some((tool) => tool.id === name && tool.configured);
  const granted = client.grants.length > 0;
  const paused = client.state === "paused";
  const undo = granted ? () => reinstate(client) : undefined;

  const togglePause = () =>
    act(
      () => setPaused(name, !paused),
      () => ({
        message: `${paused ? "Resumed" : "Paused"} ${title}`,
        detail: paused ? undefined : "It can use nothing until you resume it.",
        undo: () => setPaused(name, paused),
      }),
    );
  const revokeAll = () =>
    act(
      () => revoke(name),
      () => ({ message: `${title} has no access now`, undo }),
    );
  const remove = () =>
    act(
      () => removeClient(name),
      () => ({ message: `Removed ${title}`, detail: "If it calls again, Cairn asks you.", undo }),
    );
  const disconnect = () => openDialog((close) => <DisconnectDialog client={client} title={title} onClose={close} />);

  return (
    <Menu
      label={`Actions for ${title}`}
      items={[
        { title: "Show what it was given", icon: History, run: onShowLog },
        (granted || paused) && { title: paused ? "Resume" : "Pause", icon: paused ? Play : Pause, run: togglePause },
        "-",
        client.state !== "revoked" && { title: "Revoke all access", icon: Ban, danger: true, run: revokeAll },
        configured
          ? { title: "Disconnect…", icon: Unplug, danger: true, run: disconnect }
          : { title: "Remove from the list", icon: Trash2, danger: true, run: remove },
      ]}
    />
  );
}

function DisconnectDialog({ client, title, onClose }: Props & { onClose: () => void }) {
  const disconnect = async () => {
    const { notes } = await disconnectTool(client.name);
    await removeClient(client.name);
    toast({ message: `Disconnected ${title}`, detail: notes?.join(" ") });
  };
  return (
    <FormDialog title={`Disconnect ${title}?`} action="Disconnect" danger onSubmit={disconnect} onClose={onClose}>
      <p>Its access ends, and Cairn's lines are removed from its configuration. What it has saved stays.</p>
    </FormDialog>
  );
}
