import { Archive, Box, Plus, Search } from "lucide-react";
import logo from "../../../build/icons/cairn.svg";
import { useBlockList } from "../api/queries";
import { isInbox } from "../blocks/block";
import { openNewBlock } from "../blocks/NewBlockDialog";
import { bringIntoView } from "../lib/bringIntoView";
import { count } from "../lib/format";
import { openPalette } from "../palette/Palette";
import { openStatus } from "../service/StatusDialog";
import { StatusSummary } from "../service/StatusSummary";
import { IconButton } from "../ui/Button";
import { useCommands } from "./commands";
import { daily, type Place, places, upkeep } from "./registry";
import { href, navigate, useRoute } from "./router";
import "./Sidebar.css";

export function Sidebar({ current }: { current?: Place }) {
  useCommands(
    places
      .flatMap((place) => place.screens)
      .map(({ title, icon, key, path }) => ({
        title,
        icon,
        section: "Go to",
        keys: `g ${key}`,
        run: () => navigate(href(path)),
      })),
  );
  return (
    <aside className="sidebar" aria-label="Sidebar">
      <div className="brand">
        <img src={logo} alt="" width={20} height={20} />
        <span className="grow">Cairn</span>
        <IconButton icon={Search} label="Search" keys="mod+k" onClick={openPalette} />
      </div>
      <nav aria-label="Screens">
        <Places listed={daily} current={current} />
        <div className="sidebar-heading">
          Blocks
          <IconButton icon={Plus} label="New Block" onClick={openNewBlock} />
        </div>
        <Blocks />
        <Places listed={upkeep} current={current} />
      </nav>
      <StatusSummary onOpen={openStatus} />
    </aside>
  );
}

function Places({ listed, current }: { listed: Place[]; current?: Place }) {
  return (
    <ul>
      {listed.map((place) => (
        <li key={place.title}>
          <a
            className="sidebar-row"
            href={href(place.screens[0].path)}
            aria-current={place === current ? "page" : undefined}
          >
            <place.icon />
            {place.title}
            {place.useCount && <Waiting useCount={place.useCount} />}
          </a>
        </li>
      ))}
    </ul>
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
    <ul className="sidebar-blocks">
      {blocks.map((block) => (
        <li key={block.id} ref={block.id === id ? bringIntoView : undefined}>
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
