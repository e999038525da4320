import { Box } from "lucide-react";
import { act } from "../api/act";
import { api, at, result } from "../api/client";
import { useDeletedBlocks } from "../api/queries";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { Placeholder } from "../ui/Placeholder";

export function GoneBlock({ id }: { id: string }) {
  const deleted = useDeletedBlocks().find((block) => block.id === id);
  const restore = () => result(api.POST("/v1/blocks/{ref}/restore", at(id)));
  return (
    <Page title={deleted?.name ?? "Block"}>
      <Placeholder icon={<Box />} title={deleted ? "This Block was deleted" : "This Block is gone"}>
        {deleted && (
          <>
            <p>Restoring it brings back its contents. You then give your tools access again.</p>
            <Button onClick={() => act(restore)}>Restore the Block</Button>
          </>
        )}
      </Placeholder>
    </Page>
  );
}
