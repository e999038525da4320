import { Ban, History, Pause, Play, Trash2, Unplug } from "lucide-react";
import { act } from "../api/act";
import { useTools } from "../api/machine";
import { ask } from "../frame/ask";
import { Menu } from "../ui/Menu";
import { type Client, disconnectTool, removeClient, revoke, setPaused } from "./clients";

interface Props {
  client: Client;
  title: string;
  onShowLog: () => void;
}

export function ClientMenu({ client, title, onShowLog }: Props) {
  const { name } = client;
  const configured = useTools().data?.tools.some((tool) => tool.id === name && tool.configured);
  const granted = client.grants.length > 0;
  const paused = client.state === "paused";

  const togglePause = () =>
    act(() => setPaused(name, !paused), {
      message: `${paused ? "Resumed" : "Paused"} ${title}`,
      detail: paused ? undefined : "It can use nothing until you resume it.",
    });
  const revokeAll = () => act(() => revoke(name), { message: `${title} has no access now` });
  const remove = () =>
    act(() => removeClient(name), { message: `Removed ${title}`, detail: "If it calls again, Cairn asks you." });
  const disconnect = () =>
    ask({
      title: `Disconnect ${title}?`,
      text: "Its access ends, and Cairn's lines are removed from its configuration. What it has saved stays.",
      action: "Disconnect",
      danger: true,
      // Undo cannot reach the tool's configuration, so it is not told of the removal.
      async onSubmit() {
        const disconnected = await disconnectTool(name);
        await removeClient(name);
        return disconnected;
      },
      tell: ({ notes }) => ({ message: `Disconnected ${title}`, detail: notes?.join(" ") }),
    });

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
