import { LogIn, Plus, Rss, Users } from "lucide-react";
import { useBlockList } from "../api/queries";
import { isOpen } from "../blocks/block";
import { useCommands } from "../frame/commands";
import { Button } from "../ui/Button";
import { Page } from "../ui/Page";
import { Loaded, Placeholder } from "../ui/Placeholder";
import { SharedBlock } from "./SharedBlock";
import { openCreate, openFollow, openJoin } from "./StartDialogs";
import { useShares } from "./shares";
import "./sharing.css";

export function SharingScreen() {
  const shares = useShares();
  const unshared = useBlockList().filter(
    (block) => isOpen(block) && shares.data?.every((share) => share.block_id !== block.id),
  );
  useCommands([
    unshared.length > 0 && { title: "Share a Block", icon: Users, run: () => openCreate(unshared) },
    { title: "Join a shared Block", icon: LogIn, run: openJoin },
    { title: "Follow a Block on a hub", icon: Rss, run: openFollow },
  ]);
  return (
    <Page
      title="Sharing"
      actions={
        <>
          <Button onClick={openFollow}>Follow…</Button>
          <Button onClick={openJoin}>Join…</Button>
          <Button variant="primary" icon={Plus} disabled={!unshared.length} onClick={() => openCreate(unshared)}>
            Share a Block
          </Button>
        </>
      }
    >
      <Loaded query={shares} what="your shared Blocks">
        {(shares) =>
          shares.length ? (
            shares.map((share) => <SharedBlock key={share.block_id} share={share} />)
          ) : (
            <Placeholder icon={<Users />} title="No Block is shared">
              <p>
                Keep a Block on all of your machines, or share it with other people. Changes travel signed and
                encrypted, through a folder that you sync or your team’s PostgreSQL.
              </p>
            </Placeholder>
          )
        }
      </Loaded>
    </Page>
  );
}
