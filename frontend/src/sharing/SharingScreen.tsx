import { LogIn, Rss, Users } from "lucide-react";
import { useBlockList } from "../api/queries";
import { isOpen } from "../blocks/block";
import { useCommands } from "../frame/commands";
import { Button } from "../ui/Button";
import { Page, Row, Section } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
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
    <Page title="Sharing">
      <Loaded query={shares} what="your shared Blocks">
        {(shares) => shares.map((share) => <SharedBlock key={share.block_id} share={share} />)}
      </Loaded>
      <Section
        title={shares.data?.length ? "Share more" : "No Block is shared"}
        note="Changes travel encrypted, through a folder that you sync or a hub: your team’s PostgreSQL database."
      >
        <div className="card">
          <Row icon={<Users />} title="Share a Block of yours" note="With your other computers, or with other people.">
            <Button variant="primary" disabled={!unshared.length} onClick={() => openCreate(unshared)}>
              Share a Block
            </Button>
          </Row>
          <Row icon={<LogIn />} title="Join a shared Block" note="With an invitation from one of its members.">
            <Button onClick={openJoin}>Join…</Button>
          </Row>
          <Row icon={<Rss />} title="Follow a Block" note="Keep a copy of what it publishes on a hub, without joining.">
            <Button onClick={openFollow}>Follow…</Button>
          </Row>
        </div>
      </Section>
    </Page>
  );
}
