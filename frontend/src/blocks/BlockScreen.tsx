import { CircleDot, Layers, List, MessagesSquare, Plus, Settings2 } from "lucide-react";
import { useBlockList } from "../api/queries";
import { ConversationList } from "../conversations/ConversationList";
import { useCommands } from "../frame/commands";
import { href, navigate, useRoute } from "../frame/router";
import { openNewMemory } from "../items/NewMemoryDialog";
import { keyCaps } from "../lib/shortcuts";
import { Browser } from "../list/Browser";
import { Button } from "../ui/Button";
import { Badge } from "../ui/Marks";
import { Page } from "../ui/Page";
import { ArchiveButton } from "./Archiving";
import { BlockSettings } from "./BlockSettings";
import { activate, isInbox } from "./block";
import { CoreTab } from "./CoreTab";
import { GoneBlock } from "./GoneBlock";

const tabs = [
  { name: "", title: "Memories", icon: List, view: Browser },
  { name: "core", title: "Core", icon: Layers, view: CoreTab },
  { name: "conversations", title: "Conversations", icon: MessagesSquare, view: ConversationList },
  { name: "settings", title: "Settings", icon: Settings2, view: BlockSettings },
] as const;

/** Without an id it shows the active Block. */
export function BlockScreen({ id }: { id: string }) {
  const block = useBlockList().find((block) => (id ? block.id === id : block.active));
  const { params } = useRoute();
  const offered = block && isInbox(block) ? [tabs[0], tabs[2]] : tabs;
  const tab = offered.find(({ name }) => name === params.get("tab")) ?? tabs[0];
  const addressOf = (name: string) => href("blocks", block?.id, { tab: name });
  useCommands([
    ...offered.map(({ name, title, icon }, i) => ({
      title: `Block ${title.toLowerCase()}`,
      icon,
      section: "This Block",
      keys: String(i + 1),
      run: () => navigate(addressOf(name)),
    })),
    block &&
      !block.active &&
      !block.archived_at &&
      !isInbox(block) && {
        title: "Make this Block active",
        icon: CircleDot,
        section: "This Block",
        run: () => activate(block),
      },
  ]);

  if (!block) return <GoneBlock id={id} />;
  return (
    <Page
      title={block.name}
      layout="fill"
      tabs={offered.map(({ name, title }) => ({ title, to: addressOf(name), current: name === tab.name }))}
      note={
        <>
          {block.active && (
            <Badge tone="accent" title="Tools use this Block unless their project has another">
              Active
            </Badge>
          )}
          {block.archived_at && (
            <Badge tone="warning" title="It is read-only, and no tool can use it">
              Archived
            </Badge>
          )}
          <p className="truncated">{block.description}</p>
        </>
      }
      actions={
        block.archived_at ? (
          <ArchiveButton block={block} />
        ) : (
          <Button variant="primary" icon={Plus} title={keyCaps("mod+n").join(" ")} onClick={() => openNewMemory(block)}>
            New memory
          </Button>
        )
      }
    >
      <tab.view key={block.id} block={block} />
    </Page>
  );
}
