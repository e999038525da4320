import { Plug } from "lucide-react";
import type { Block } from "../api/client";
import { useStatus } from "../api/queries";
import { isInbox } from "../blocks/block";
import { counted, shellWord } from "../lib/format";
import { CopyButton } from "../ui/CopyButton";
import "./status.css";

/** Names the clients that were refused, each with the command that grants it the Block in view. */
export function WaitingClients({ block }: { block: Block }) {
  const { data: status } = useStatus();
  if (!status?.waiting_clients.length) return null;
  const clients = status.waiting_clients;
  const target = isInbox(block) ? status.active_block : block.name;

  return (
    <section className="caution waiting" aria-label="Waiting for approval">
      <Plug />
      <div>
        <p>
          <strong>{counted(clients.length, "AI tool is", "AI tools are")} waiting for approval.</strong> What a tool
          recalls goes on to its vendor. To allow it, run:
        </p>
        <ul>
          {clients.map((client) => (
            <li key={client}>
              <code>{grantCommand(client, target)}</code>
              <CopyButton text={grantCommand(client, target)} label={`Copy the command for ${client}`} />
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}

function grantCommand(...names: [client: string, block: string]): string {
  const endOfFlags = names.some((name) => name.startsWith("-")) ? ["--"] : [];
  return ["cairn grant", ...endOfFlags, ...names.map(shellWord), "write"].join(" ");
}
