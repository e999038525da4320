import { useState } from "react";
import type { Tool } from "../api/desktop";
import { useTools } from "../api/machine";
import { useStatus } from "../api/queries";
import { openDialog } from "../frame/dialogs";
import { Copyable } from "../ui/CopyButton";
import { Checkbox, Select, TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { AccessFields, useAccess } from "./AccessFields";
import { changeAccess, connectTool, type Grant, useClients, useGrantsHeld, vendorNotice } from "./clients";

const another = "another";

export const hooksLabel = "Add memories to each prompt, and capture conversations";

export const openConnect = (id?: string) => openDialog(<ConnectDialog initial={id} />);

const likelihood = (tool: Tool) => Number(tool.installed) * (tool.configured ? 1 : 2);

function labelOf(tool: Tool) {
  if (tool.configured) return `${tool.title} (connected)`;
  return tool.installed ? tool.title : `${tool.title} (not found)`;
}

function describeMixed(held: Grant[]) {
  const written = held.filter((grant) => grant.right === "write").map((grant) => grant.block);
  return `It can write to ${written.join(", ")}, and only read the rest.`;
}

function ConnectDialog({ initial }: { initial?: string }) {
  const tools = [...(useTools().data?.tools ?? [])].sort((a, b) => likelihood(b) - likelihood(a));
  const [picked, setPicked] = useState(initial);
  const id = picked ?? tools[0]?.id ?? another;
  const tool = tools.find((tool) => tool.id === id);
  const [name, setName] = useState("");
  const client = tool ? id : name.trim();
  const known = useClients().data !== undefined;
  const held = useGrantsHeld(client);
  const [access, setAccess] = useAccess(client);
  const [ticked, setTicked] = useState<Record<string, boolean>>({});
  const hooks = ticked[id] ?? (tool?.configured || held.length > 0 ? Boolean(tool?.hooked) : true);

  const connect = async () => {
    if (!tool) return changeAccess(client, held, access);
    // Undo cannot reach the tool's configuration, so it is not told of these.
    if (held.length) await changeAccess(client, held, access);
    return connectTool(id, held.length ? undefined : access, tool.hooks ? hooks : undefined);
  };
  return (
    <FormDialog
      title="Connect a tool"
      action={tool ? "Connect" : "Allow"}
      disabled={!known || !access.blocks.length || !client}
      onSubmit={connect}
      tell={(done) =>
        Array.isArray(done)
          ? { message: `${client} can use ${access.blocks.join(", ")}` }
          : { message: `Connected ${tool?.title}`, detail: done.notes?.join(" ") }
      }
    >
      <Select
        label="Tool"
        options={[...tools.map((tool): [string, string] => [tool.id, labelOf(tool)]), [another, "Another MCP client"]]}
        value={id}
        onChange={setPicked}
        hint={
          tool &&
          (tool.configured
            ? "Cairn updates the tool’s configuration, and its access becomes what you see here."
            : "Cairn adds itself to the tool's configuration, and keeps a backup. Most tools also get short instructions on what to save.")
        }
      />
      {!tool && <OwnEntry name={name} onName={setName} />}
      <AccessFields access={access} held={held} onChange={setAccess} />
      {access.right === "mixed" && <p className="soft">{describeMixed(held)}</p>}
      {tool?.hooks && (
        <Checkbox label={hooksLabel} checked={hooks} onChange={(on) => setTicked({ ...ticked, [id]: on })} />
      )}
      <p className="soft">{vendorNotice(tool?.title)}</p>
    </FormDialog>
  );
}

function OwnEntry({ name, onName }: { name: string; onName: (name: string) => void }) {
  const command = useTools().data?.command || "cairn";
  const env = { CAIRN_HOME: useStatus().data?.home };
  const entry = JSON.stringify({ mcpServers: { cairn: { command, args: ["mcp", `--client=${name.trim()}`], env } } });
  return (
    <>
      <TextField label="Name" placeholder="my-agent" value={name} onChange={onName} />
      {name.trim() && (
        <div className="field">
          <p className="soft">Put this in its MCP configuration:</p>
          <Copyable text={entry} label="Copy the configuration" />
        </div>
      )}
    </>
  );
}
