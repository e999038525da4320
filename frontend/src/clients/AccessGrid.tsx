import { ChevronDown, Clock, Paperclip, Plus } from "lucide-react";
import type { KeyboardEvent } from "react";
import { act } from "../api/act";
import type { Block } from "../api/client";
import { activate, updateBlock } from "../blocks/block";
import { openDialog } from "../frame/dialogs";
import { ago, capitalised } from "../lib/format";
import { Badge } from "../ui/Marks";
import { Menu } from "../ui/Menu";
import { ClientMenu } from "./ClientMenu";
import { type Client, grantOn, type Right, setRight, useClientTitle, useOpenBlocks, vendorNotice } from "./clients";
import { ExpiryDialog, expiryNote } from "./ExpiryDialog";
import { Monogram } from "./Monogram";

const steps: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function moveFocus(event: KeyboardEvent<HTMLTableElement>) {
  const step = steps[event.key];
  const cell = (event.target as Element).closest<HTMLTableCellElement>("td, th");
  const row = cell?.closest("tr");
  if (!step || !cell || !row || event.altKey) return;
  event.preventDefault();
  event.currentTarget.rows[row.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]]?.querySelector("button")?.focus();
}

export function AccessGrid({ clients, onShowLog }: { clients: Client[]; onShowLog: (client: string) => void }) {
  const blocks = useOpenBlocks();
  const titleOf = useClientTitle();
  return (
    <div className="card access-grid">
      <table className="table" aria-label="Clients by Blocks" onKeyDown={moveFocus}>
        <thead>
          <tr>
            <th scope="col">Client</th>
            {blocks.map((block) => (
              <BlockHeading key={block.id} block={block} />
            ))}
            <th scope="col" className="access-actions">
              <span className="visually-hidden">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {clients.map((client) => (
            <tr key={client.id} className={client.state}>
              <ClientHeading client={client} title={titleOf(client.name)} />
              {blocks.map((block) => (
                <RightCell key={block.id} client={client} title={titleOf(client.name)} block={block.name} />
              ))}
              <td className="access-actions">
                <ClientMenu client={client} title={titleOf(client.name)} onShowLog={() => onShowLog(client.name)} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function ClientHeading({ client, title }: { client: Client; title: string }) {
  return (
    <th scope="row">
      <div className="access-client">
        <Monogram title={title} />
        <div className="grow">
          <div className="inline">
            <bdi className="truncated" title={title}>
              {title}
            </bdi>
            {client.state === "paused" && <Badge tone="warning">Paused</Badge>}
            {client.state === "waiting" && <Badge tone="accent">Waiting</Badge>}
            {client.state === "revoked" && <Badge>No access</Badge>}
          </div>
          <div className="soft">{client.last_recall ? `Read ${ago(client.last_recall)}` : "Has read nothing"}</div>
        </div>
      </div>
    </th>
  );
}

function BlockHeading({ block }: { block: Block }) {
  const { name, everywhere } = block;
  const toggleEverywhere = () =>
    act(() => updateBlock(block, { everywhere: !everywhere }), {
      message: everywhere ? `Detached ${name}` : `Attached ${name} everywhere`,
      detail: everywhere ? undefined : "Tools that have access search it in every project.",
    });
  const role = [block.active && "Active", everywhere && "Everywhere"].filter(Boolean).join(" · ");
  return (
    <th scope="col">
      <Menu
        label={name}
        variant="quiet"
        className="access-block"
        items={[
          !block.active && { title: "Make it the active Block", run: () => activate(block) },
          { title: everywhere ? "Detach from other projects" : "Attach everywhere", run: toggleEverywhere },
        ]}
      >
        <span>
          <span className="truncated" title={name}>
            {name}
          </span>{" "}
          {role && <small>{role}</small>}
        </span>
        <ChevronDown />
      </Menu>
    </th>
  );
}

const rights: { right?: Right; title: string; keys: string; outcome: string }[] = [
  { title: "No access", keys: "n", outcome: "can no longer use" },
  { right: "read", title: "Read only", keys: "r", outcome: "can read" },
  { right: "write", title: "Read and write", keys: "w", outcome: "can read and write" },
];

/** Most cells are these, so they keep quiet until they are pointed at. */
function NoAccess() {
  return (
    <>
      <Plus />
      <span className="visually-hidden">No access</span>
    </>
  );
}

function RightCell({ client, title, block }: { client: Client; title: string; block: string }) {
  const grant = grantOn(client, block);
  const live = grant?.expired ? undefined : grant;
  const held = live?.right;
  const items = rights.map(({ right, outcome, ...item }) => ({
    ...item,
    checked: right === held && !grant?.expired,
    run: () =>
      (right !== held || grant?.expired) &&
      act(() => setRight(client.name, block, right, live?.expires_at), {
        message: `${title} ${outcome} ${block}`,
        detail: held ? undefined : vendorNotice("it"),
      }),
  }));
  const onKeyDown = (event: KeyboardEvent) => {
    const item = items.find(({ keys }) => keys === event.key);
    if (!item || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    item.run();
  };
  const term = grant && expiryNote(grant);
  const limit = grant && {
    title: grant.expired ? "Renew…" : term ? "Change the time limit…" : "Set a time limit…",
    run: () => openDialog(<ExpiryDialog client={client.name} title={title} grant={grant} />),
  };
  const attached = client.attached.includes(block);
  return (
    <td onKeyDown={onKeyDown} title={term}>
      <Menu
        label={`${title} on ${block}`}
        variant="quiet"
        className={`access-right ${held ?? (grant ? "expired" : "none")}`}
        items={limit ? [...items, "-", limit] : items}
      >
        <span className="visually-hidden">{`${title} on ${block}:`}</span>{" "}
        {grant ? capitalised(held ?? "expired") : <NoAccess />}
        {live?.expires_at && <Clock />}
        {term && <span className="visually-hidden">, {term}</span>}
        {attached && <Paperclip />}
        {attached && <span className="visually-hidden">, attached</span>}
      </Menu>
    </td>
  );
}
