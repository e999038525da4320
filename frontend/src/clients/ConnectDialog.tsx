import { useState } from "react";
import { type Tool, useTools } from "../api/machine";
import { useStatus } from "../api/queries";
import { openDialog } from "../frame/dialogs";
import { CopyButton } from "../ui/CopyButton";
import { Checkbox, Select, TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { useToast } from "../ui/Toasts";
import { AccessFields, useAccess } from "./AccessFields";
import { connectTool, grantAll, grantsOf, vendorNotice } from "./clients";

const another = "another";

export const hooksLabel = "Add memories to each prompt, and capture conversations";

export const openConnect = (id?: string) => openDialog((close) => <ConnectDialog initial={id} onClose={close} />);

const likelihood = (tool: Tool) => Number(tool.installed) * (tool.configured ? 1 : 2);

function labelOf(tool: Tool) {
  if (tool.configured) return `${tool.title} (connected)`;
  return tool.installed ? tool.title : `${tool.title} (not found)`;
}

function ConnectDialog({ initial, onClose }: { initial?: string; onClose: () => void }) {
  const tools = [...(useTools().data?.tools ?? [])].sort((a, b) => likelihood(b) - likelihood(a));
  const [picked, setPicked] = useState(initial);
  const id = picked ?? tools[0]?.id ?? another;
  const tool = tools.find((tool) => tool.id === id);
  const [name, setName] = useState("");
  const [access, setAccess] = useAccess(id);
  const [hooks, setHooks] = useState(true);
  const toast = useToast();

  const connect = async () => {
    if (tool) {
      const { notes } = await connectTool(tool.id, access, hooks && tool.hooks);
      toast({ message: `Connected ${tool.title}`, detail: notes?.join(" ") });
    } else {
      await grantAll(name.trim(), grantsOf(access));
      toast({ message: `${name.trim()} can use ${access.blocks.join(", ")}` });
    }
  };
  return (
    <FormDialog
      title="Connect a tool"
      action={tool ? "Connect" : "Allow"}
      disabled={!access.blocks.length || !(tool || name.trim())}
      onSubmit={connect}
      onClose={onClose}
    >
      <Select
        label="Tool"
        options={[...tools.map((tool): [string, string] => [tool.id, labelOf(tool)]), [another, "Another MCP client"]]}
        value={id}
        onChange={setPicked}
        hint={
          tool &&
          (tool.configured
            ? "Its entry is brought up to date, and it keeps the Blocks that it has."
            : "Cairn adds itself to the tool's configuration, and keeps a backup. Most tools also get a short skill for saving lessons.")
        }
      />
      {!tool && <OwnEntry name={name} onName={setName} />}
      <AccessFields access={access} onChange={setAccess} />
      {tool?.hooks && <Checkbox label={hooksLabel} checked={hooks} onChange={setHooks} />}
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
          <div className="client-entry">
            <code>{entry}</code>
            <CopyButton text={entry} label="Copy the configuration" />
          </div>
        </div>
      )}
    </>
  );
}
