import { Ban, KeyRound, RefreshCw } from "lucide-react";
import { useState } from "react";
import { act } from "../api/act";
import { api, at, result, type Schemas } from "../api/client";
import { useGet } from "../api/read";
import { ask } from "../frame/ask";
import { openDialog } from "../frame/dialogs";
import { href } from "../frame/router";
import { fullDate } from "../lib/format";
import { usePorts } from "../settings/PortSettings";
import { Button } from "../ui/Button";
import { Copyable } from "../ui/CopyButton";
import { Notice } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Caution } from "../ui/Marks";
import { Menu } from "../ui/Menu";
import { Row, Section } from "../ui/Page";
import { AccessFields, useAccess } from "./AccessFields";
import { grantsOf, useClients, useClientTitle, vendorNotice } from "./clients";

type NewToken = Schemas["NewToken"];

async function create(body: Schemas["CreateTokenRequest"]) {
  const made = await result(api.POST("/v1/tokens", { body }));
  openDialog(<ShownOnce made={made} />);
}

export const openNewToken = () => openDialog(<NewTokenDialog />);

export function Tokens() {
  const tokens = useGet("/v1/tokens").data?.tokens ?? [];
  const port = usePorts().data?.find(({ name }) => name === "http");
  const closed = tokens.length > 0 && port && (!port.on || port.problem);
  return (
    <Section
      title="Tokens"
      note={
        closed ? (
          <>
            No token works while{" "}
            <a className="link" href={href("settings", "", { tab: "ports" })}>
              the HTTP port
            </a>{" "}
            is closed.
          </>
        ) : (
          "Passwords for the tools and scripts that connect over HTTP."
        )
      }
      actions={
        <Button icon={KeyRound} onClick={openNewToken}>
          New token
        </Button>
      }
    >
      {tokens.length > 0 && (
        <div className="card">
          {tokens.map((token) => (
            <TokenRow key={token.client} token={token} />
          ))}
        </div>
      )}
    </Section>
  );
}

function TokenRow({ token: { client, created_at } }: { token: Schemas["TokenInfo"] }) {
  const title = useClientTitle()(client);
  const replace = () =>
    ask({
      title: `Replace the token of ${title}?`,
      text: "The one that it has stops working at once and for good, and you are shown a new one.",
      action: "Replace",
      danger: true,
      onSubmit: () => create({ client, replace: true }),
    });
  const revoke = () =>
    act(() => result(api.DELETE("/v1/tokens/{ref}", at(client))), {
      message: `Revoked the token of ${title}`,
      detail: "Its open sessions have ended. It keeps its Blocks, for a new token.",
    });
  return (
    <Row icon={<KeyRound />} title={<bdi>{title}</bdi>} note={`Made on ${fullDate(created_at)}`}>
      <Menu
        label={`Token of ${title}`}
        items={[
          { title: "Replace…", icon: RefreshCw, run: replace },
          { title: "Revoke", icon: Ban, danger: true, run: revoke },
        ]}
      />
    </Row>
  );
}

function NewTokenDialog() {
  const [name, setName] = useState("");
  const [access, setAccess] = useAccess();
  const client = name.trim();
  const held = useClients().data?.find((known) => known.name === client.toLowerCase())?.grants ?? [];
  return (
    <FormDialog
      title="New token"
      action="Create"
      disabled={!client || !(held.length || access.blocks.length)}
      onSubmit={() => create({ client, grants: held.length ? [] : grantsOf(access) })}
    >
      <TextField label="Client" placeholder="my-agent" value={name} onChange={setName} />
      {held.length ? (
        <p>It keeps the Blocks that it has: {held.map(({ block }) => block).join(", ")}.</p>
      ) : (
        <AccessFields access={access} onChange={setAccess} />
      )}
      <p className="soft">{vendorNotice()} This opens the HTTP port, to this computer only.</p>
    </FormDialog>
  );
}

function ShownOnce({ made }: { made: NewToken }) {
  const config = JSON.stringify(made.config, null, 2);
  return (
    <Notice title={`The token of ${made.client}`} wide>
      <p>Copy it now. Cairn does not keep it, and cannot show it again.</p>
      <Copyable text={made.token} label="Copy the token" />
      <p className="soft">Or put this in the tool's MCP configuration:</p>
      <Copyable text={config} label="Copy the configuration" />
      {made.port_closed && <Caution>The HTTP port is closed. The token works once you open it in Settings.</Caution>}
      <p className="soft">
        The REST API is described at <span className="selectable">{made.url}/docs</span>.
      </p>
    </Notice>
  );
}
