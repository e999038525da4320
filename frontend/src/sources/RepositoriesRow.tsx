import { FolderGit2 } from "lucide-react";
import { act } from "../api/act";
import { useKnownTools } from "../api/machine";
import { warnOfRedaction } from "../blocks/redaction";
import { grantOn, useClients, useOpenBlocks, vendorNotice } from "../clients/clients";
import { movedCount } from "../inbox/inbox";
import { sentences } from "../lib/format";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { Row } from "../ui/Page";
import { keepRepositories, useRepositoriesBlock, useRepositoriesPlaces } from "./repositories";

/** The setting repositories-block. Changing it grants nothing: that takes a press of its own. */
export function RepositoriesRow() {
  const block = useRepositoriesBlock();
  const blocks = useOpenBlocks();
  const clients = useClients().data ?? [];
  const shutOut = (useKnownTools().data?.tools ?? []).filter(
    ({ id, codes }) =>
      block &&
      codes &&
      clients.some((client) => client.name === id && client.state === "approved" && !grantOn(client, block)),
  );
  const names = shutOut.map((tool) => tool.title).join(", ");

  const keepIn = (to: string) =>
    act(
      () => keepRepositories(to),
      (done) => {
        const moved = "moved" in done && movedCount(done);
        return {
          message: to ? `Repositories go to ${to}` : "Repositories wait in the inbox",
          detail: sentences(moved && `Moved ${moved} from the inbox.`, block && `What is in ${block} stays there.`),
        };
      },
    );
  const change = (to: string) =>
    warnOfRedaction(
      blocks.filter(({ name }) => name === to),
      () => keepIn(to),
    );
  const grant = () =>
    act(() => keepRepositories(block, shutOut), { message: `${names} can use ${block}`, detail: vendorNotice() });

  const note = (
    <>
      {block
        ? "They share one Block. A tool is given what belongs to the project that it is working in."
        : "They wait in the inbox, which no tool reads."}
      {names && (
        <p>
          No access to {block}: {names}
        </p>
      )}
    </>
  );
  return (
    <Row icon={<FolderGit2 />} title="Repositories without a rule" note={note}>
      {names && (
        <Button aria-label={`Grant ${block} to ${names}`} onClick={grant}>
          Grant
        </Button>
      )}
      <Select inline label="Block for repositories" options={useRepositoriesPlaces()} value={block} onChange={change} />
    </Row>
  );
}
