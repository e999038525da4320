import { Archive, Box, Plus, Search } from "lucide-react";
import logo from "../../../build/icons/cairn.svg";
import { useBlockList } from "../api/queries";
import { isInbox } from "../blocks/block";
import { openNewBlock } from "../blocks/NewBlockDialog";
import { count } from "../lib/format";
import { openPalette } from "../palette/Palette";
import { openStatus } from "../service/StatusDialog";
import { StatusSummary } from "../service/StatusSummary";
import { IconButton } from "../ui/Button";
import { Keys } from "../ui/Marks";
import { useCommands } from "./commands";
import { daily, explore, manage, owning, type Screen } from "./registry";
import { href, navigate, useRoute } from "./router";
import "./Sidebar.css";

export function Sidebar({ current }: { current: Screen }) {
  return (
    <aside className="sidebar" aria-label="Vault">
      <div className="brand">
        <img src={logo} alt="" width={20} height={20} />
        Cairn
      </div>
      <nav aria-label="Screens">
        <button type="button" className="sidebar-row" onClick={openPalette}>
          <Search />
          <span className="grow">Search</span>
          <Keys keys="mod+k" />
        </button>
        <Group screens={daily} current={current} />
        <div className="sidebar-heading">
          Blocks
          <IconButton icon={Plus} label="New Block" onClick={openNewBlock} />
        </div>
        <Blocks />
        <Group title="Explore" screens={explore} current={current} />
        <Group title="Manage" screens={manage} current={current} />
        <Group title="Your vault" screens={owning} current={current} />
      </nav>
      <StatusSummary onOpen={openStatus} />
    </aside>
  );
}

function Group({ title, screens, current }: { title?: string; screens: Screen[]; current: Screen }) {
  useCommands(
    screens.map(({ title = "", icon, key, path }) => ({
      title,
      icon,
      section: "Go to",
      keys: key && `g ${key}`,
      run: () => navigate(href(path)),
    })),
  );
  if (!screens.length) return null;
  return (
    <>
      {title && <div className="sidebar-heading">{title}</div>}
      <ul>
        {screens.map((screen) => (
          <li key={screen.path}>
            <a className="sidebar-row" href={href(screen.path)} aria-current={screen === current ? "page" : undefined}>
              {screen.icon && <screen.icon />}
              {screen.title}
              {screen.useCount && <Waiting useCount={screen.useCount} />}
            </a>
          </li>
        ))}
      </ul>
    </>
  );
}

function Waiting({ useCount }: { useCount: () => number | undefined }) {
  const waiting = useCount();
  return waiting ? <span className="sidebar-count waiting-count">{count(waiting)}</span> : null;
}

function Blocks() {
  const blocks = useBlockList()
    .filter((block) => !isInbox(block))
    .sort((a, b) => Number(!!a.archived_at) - Number(!!b.archived_at));
  const { path, id } = useRoute();
  useCommands(
    blocks.map((block, i) => ({
      title: block.name,
      icon: Box,
      section: "Blocks",
      keys: i < 9 ? `g ${i + 1}` : undefined,
      run: () => navigate(href("blocks", block.id)),
    })),
  );
  return (
    <ul>
      {blocks.map((block) => (
        <li key={block.id}>
          <a
            className="sidebar-row"
            href={href("blocks", block.id)}
            aria-current={path === "blocks" && block.id === id ? "page" : undefined}
          >
            {block.archived_at ? <Archive /> : <Box />}
            <span className="truncated">{block.name}</span>
            {block.archived_at && <span className="visually-hidden">, archived,</span>}
            <span className="sidebar-count">{count(block.memories)}</span>
            <span className="visually-hidden">{block.memories === 1 ? "memory" : "memories"}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}
