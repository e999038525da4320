import { Check } from "lucide-react";
import { useChange } from "../api/act";
import type { Tool } from "../api/desktop";
import { useTools } from "../api/machine";
import { AccessFields } from "../clients/AccessFields";
import { hooksLabel, openConnect } from "../clients/ConnectDialog";
import { type Access, connectTool, useGrantsHeld, useOpenBlocks, vendorNotice } from "../clients/clients";
import { Monogram } from "../clients/Monogram";
import { useRepositoriesBlock } from "../sources/repositories";
import { Button } from "../ui/Button";
import { FormError } from "../ui/Dialog";
import { Checkbox } from "../ui/Field";
import { Badge } from "../ui/Marks";
import { Row } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { starters } from "./BlocksStep";
import { useChoices } from "./choices";
import { Step } from "./Step";

export function ToolsStep() {
  const harmless = (name: string) => starters.some((starter) => starter.name === name && !starter.sensitive);
  const blocks = useOpenBlocks().map((block) => block.name);
  const [choices, choose] = useChoices();
  const usual: Access = { blocks: blocks.filter(harmless), right: "write" };
  const { access = usual, hooks = true, sharesCode = true } = choices;
  // A Block that only holds repositories is of no use to a chat app, so it is not among those that all tools get.
  const repositories = useRepositoriesBlock();
  const forCode = repositories && !harmless(repositories) ? repositories : undefined;
  const accessOf = (tool: Tool) =>
    forCode && sharesCode && tool.codes ? { ...access, blocks: [...access.blocks, forCode] } : access;
  return (
    <Step title="Connect your AI tools" lead={`${vendorNotice()} So give each only the Blocks that it needs.`}>
      <Loaded query={useTools()} what="your tools">
        {({ tools }) => {
          const found = tools.filter((tool) => tool.installed);
          if (!found.length) return <p className="card padded soft">No AI tool was found on this computer.</p>;
          return (
            <>
              <div className="stack">
                <AccessFields access={access} onChange={(access) => choose({ access })} without={forCode} />
                {forCode && found.some((tool) => tool.codes) && (
                  <Checkbox
                    label={`Give coding tools the history of your repositories, in the Block ${forCode}`}
                    checked={sharesCode}
                    onChange={(sharesCode) => choose({ sharesCode })}
                  />
                )}
                {found.some((tool) => tool.hooks) && (
                  <Checkbox
                    label={`${hooksLabel}, where a tool can`}
                    checked={hooks}
                    onChange={(hooks) => choose({ hooks })}
                  />
                )}
              </div>
              <div className="card">
                {found.map((tool) => (
                  <ToolRow key={tool.id} tool={tool} access={accessOf(tool)} hooks={hooks && tool.hooks} />
                ))}
              </div>
            </>
          );
        }}
      </Loaded>
      <div>
        <Button onClick={() => openConnect()}>Connect another…</Button>
      </div>
    </Step>
  );
}

function ToolRow({ tool, access, hooks }: { tool: Tool; access: Access; hooks: boolean }) {
  const grants = useGrantsHeld(tool.id);
  // A tool that has been given its Blocks already keeps just those.
  const given = grants.length ? undefined : access;
  const connect = useChange(() => connectTool(tool.id, given, hooks));
  const connected = tool.configured && grants.length > 0;
  const outcome = [`Can use ${grants.map((grant) => grant.block).join(", ")}.`, ...(connect.data?.notes ?? [])].join(
    " ",
  );
  const offer = given ? given.blocks.length > 0 && `Would get ${given.blocks.join(", ")}` : outcome;
  const note = connected ? <p role="status">{outcome}</p> : (tool.problem?.message ?? offer);
  return (
    <Row
      icon={<Monogram title={tool.title} />}
      title={tool.title}
      note={connect.error ? <FormError error={connect.error} /> : note}
    >
      {connected ? (
        <Badge tone="accent">
          <Check /> Connected
        </Badge>
      ) : (
        <Button
          aria-label={`Connect ${tool.title}`}
          disabled={given?.blocks.length === 0}
          onClick={() => connect.isPending || connect.mutate(undefined)}
        >
          {connect.isPending ? "Connecting…" : "Connect"}
        </Button>
      )}
    </Row>
  );
}
