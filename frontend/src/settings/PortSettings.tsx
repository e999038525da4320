import type { ReactNode } from "react";
import { act, useChange } from "../api/act";
import { api, at, result, type Schemas } from "../api/client";
import { useGet } from "../api/read";
import { href } from "../frame/router";
import { CopyButton } from "../ui/CopyButton";
import { FormError } from "../ui/Dialog";
import { Switch, TextField } from "../ui/Field";
import { Row, Section } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { useDraft } from "./rows";

type Port = Schemas["Port"];

/** A port that was taken opens by itself once it is free, which is no change to the vault. */
const problemsEveryMs = 3000;

export function usePorts() {
  return useGet(
    "/v1/ports",
    {},
    {
      select: (list) => list.ports,
      refetchInterval: ({ state }) => state.data?.ports.some((port) => port.problem) && problemsEveryMs,
    },
  );
}

function setPort(ref: string, on: boolean, port?: number) {
  return result(api.PUT("/v1/ports/{ref}", { ...at(ref), body: { on, port } }));
}

interface Wording {
  title: string;
  note: string;
  toggle: string;
  who: ReactNode;
  addresses: [title: string, path: string][];
}

const wording: Record<Port["name"], Wording> = {
  http: {
    title: "MCP and REST over HTTP",
    note: "For tools and scripts that cannot start a command. Only this computer can connect.",
    toggle: "Open the HTTP port",
    who: (
      <>
        Each client needs a token, from{" "}
        <a className="link" href={href("clients")}>
          Clients
        </a>
        .
      </>
    ),
    addresses: [
      ["MCP", "/mcp"],
      ["MCP over SSE", "/sse"],
      ["The REST API's documentation", "/docs"],
    ],
  },
  openmemory: {
    title: "OpenMemory",
    note: "For tools that were set up for OpenMemory. What they delete can be restored.",
    toggle: "Answer in OpenMemory’s place",
    who: "These tools need no token. Only your account can connect, and Cairn asks you about each tool.",
    addresses: [
      ["SSE", "/mcp/CLIENT/sse/USER"],
      ["Streamable HTTP", "/mcp/CLIENT/http/USER"],
    ],
  },
};

export function PortSettings() {
  return (
    <Loaded query={usePorts()} what="your ports">
      {(ports) => ports.map((port) => <PortSection key={port.name} port={port} />)}
    </Loaded>
  );
}

function PortSection({ port }: { port: Port }) {
  const { title, note, toggle, who, addresses } = wording[port.name];
  return (
    <Section title={title} note={note}>
      <div className="card">
        <Row title={toggle} note={port.problem ?? who}>
          <Switch label={toggle} checked={port.on} onChange={(on) => act(() => setPort(port.name, on))} />
        </Row>
        <NumberRow port={port} label={`Port for ${title}`} />
        {port.on &&
          !port.problem &&
          addresses.map(([title, path]) => (
            <Row key={path} title={title} note={<span className="selectable">{port.url + path}</span>}>
              <CopyButton text={port.url + path} label={`Copy the address of ${title}`} />
            </Row>
          ))}
      </div>
    </Section>
  );
}

function NumberRow({ port, label }: { port: Port; label: string }) {
  const change = useChange(async (typed: string) => {
    if (!/^\s*\d{1,5}\s*$/.test(typed)) throw new Error("A port is a number up to 65535.");
    return setPort(port.name, port.on, Number(typed));
  });
  const draft = useDraft(String(port.port), change);
  return (
    <Row title="Port" note={change.error ? <FormError error={change.error} /> : "0 takes any free one."}>
      <TextField inline label={label} className="input small numeric settings-number" inputMode="numeric" {...draft} />
    </Row>
  );
}
