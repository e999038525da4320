import { Clock, KeyRound, Paperclip, Plug, Plus } from "lucide-react";
import { useRef, useState } from "react";
import type { Tool } from "../api/desktop";
import { useTools } from "../api/machine";
import { useCommands } from "../frame/commands";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { Keys } from "../ui/Marks";
import { Page, Row, Section } from "../ui/Page";
import { Loaded, Placeholder } from "../ui/Placeholder";
import { AccessGrid } from "./AccessGrid";
import { AccessLog } from "./AccessLog";
import { openConnect } from "./ConnectDialog";
import { type Client, useClients, useClientTitle, vendorNotice } from "./clients";
import { Monogram } from "./Monogram";
import { openNewToken, Tokens } from "./Tokens";
import "./clients.css";

export function ClientsScreen() {
  const clients = useClients();
  useCommands([
    { title: "Connect a tool", icon: Plug, keys: "c", run: () => openConnect() },
    { title: "New token", icon: KeyRound, run: openNewToken },
  ]);
  return (
    <Page
      title="Clients"
      layout="wide"
      actions={
        <Button variant="primary" icon={Plus} onClick={() => openConnect()}>
          Connect a tool
        </Button>
      }
    >
      <Loaded query={clients} what="your clients">
        {(clients) => (clients.length ? <Overview clients={clients} /> : <NoClients />)}
      </Loaded>
    </Page>
  );
}

function NoClients() {
  return (
    <div className="clients-none">
      <Placeholder icon={<Plug />} title="No AI tool is connected">
        <p>Connect one, and it can recall and save memories in the Blocks that you choose.</p>
      </Placeholder>
      <FoundTools />
      <Tokens />
    </div>
  );
}

function Overview({ clients }: { clients: Client[] }) {
  const [reader, setReader] = useState("");
  const titleOf = useClientTitle();
  const filter = useRef<HTMLDivElement>(null);
  const showLog = (client: string) => {
    setReader(client);
    filter.current?.querySelector("select")?.focus();
  };
  const shown = clients.some((client) => client.name === reader) ? reader : "";
  return (
    <>
      <Section
        title="Which AI tool can use which Block"
        note={`${vendorNotice()} It sees only the Blocks that you give it.`}
      >
        <AccessGrid clients={clients} onShowLog={showLog} />
        <div className="access-legend soft">
          <Clock />
          <span>Time limit</span>
          <Paperclip />
          <span className="grow">Searched by default, unless a project has its own Block</span>
          <Keys keys="n" /> No access <Keys keys="r" /> Read <Keys keys="w" /> Write
        </div>
      </Section>
      <FoundTools />
      <Tokens />
      <Section
        title="What they were given"
        note="Cairn does not keep the questions."
        actions={
          <div ref={filter}>
            <Select
              inline
              label="Show the log of"
              options={[["", "All clients"], ...clients.map(({ name }): [string, string] => [name, titleOf(name)])]}
              value={shown}
              onChange={setReader}
            />
          </div>
        }
      >
        <AccessLog client={shown} />
      </Section>
    </>
  );
}

function FoundTools() {
  const granted = useClients().data?.filter((client) => client.state !== "waiting") ?? [];
  const known = (tool: Tool) => granted.some((client) => client.name === tool.id);
  const found = useTools().data?.tools.filter((tool) => tool.installed && !(tool.configured && known(tool)));
  if (!found?.length) return null;
  return (
    <Section title="Found on this computer">
      <div className="card">
        {found.map((tool) => (
          <Row
            key={tool.id}
            icon={<Monogram title={tool.title} />}
            title={tool.title}
            note={tool.problem?.message ?? (known(tool) && "Cairn is not in its configuration.")}
          >
            <Button aria-label={`Connect ${tool.title}`} onClick={() => openConnect(tool.id)}>
              Connect
            </Button>
          </Row>
        ))}
      </div>
    </Section>
  );
}
