import { act } from "../api/act";
import { api, at, type Block, result } from "../api/client";
import { fullDate } from "../lib/format";
import { Button } from "../ui/Button";
import { Row } from "../ui/Page";

function setArchived({ id: ref }: Block, archived: boolean) {
  const target = at(ref);
  return result(
    archived ? api.POST("/v1/blocks/{ref}/archive", target) : api.DELETE("/v1/blocks/{ref}/archive", target),
  );
}

export function ArchiveButton({ block }: { block: Block }) {
  const archiving = !block.archived_at;
  return (
    <Button onClick={() => act(() => setArchived(block, archiving))}>{archiving ? "Archive" : "Unarchive"}</Button>
  );
}

export function ArchiveRow({ block }: { block: Block }) {
  return (
    <Row
      title={block.archived_at ? `Archived on ${fullDate(block.archived_at)}` : "Archive this Block"}
      note="No tool can use an archived Block, and nothing in it can change. Unarchiving puts it all back."
    >
      <ArchiveButton block={block} />
    </Row>
  );
}
