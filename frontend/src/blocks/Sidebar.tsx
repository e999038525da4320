import { Box, Inbox, Plus } from "lucide-react";
import logo from "../../../build/icons/cairn.svg";
import type { Block } from "../api/client";
import { count } from "../lib/format";
import { StatusSummary } from "../service/StatusSummary";
import { isInbox } from "./block";
import "./Sidebar.css";

interface Props {
  blocks: Block[];
  current: Block;
  onChoose: (id: string) => void;
  onNewBlock: () => void;
  onShowStatus: () => void;
}

export function Sidebar({ blocks, current, onChoose, onNewBlock, onShowStatus }: Props) {
  return (
    <aside className="sidebar" aria-label="Vault">
      <div className="brand">
        <img src={logo} alt="" width={22} height={22} />
        Cairn
      </div>
      <nav aria-label="Blocks">
        <div className="sidebar-heading">
          Blocks
          <button type="button" className="icon-button" aria-label="New Block" title="New Block" onClick={onNewBlock}>
            <Plus />
          </button>
        </div>
        <ul>
          {blocks.map((block) => (
            <li key={block.id}>
              <button
                type="button"
                className="sidebar-row"
                aria-current={block.id === current.id}
                onClick={() => onChoose(block.id)}
              >
                {isInbox(block) ? <Inbox /> : <Box />}
                <span className="truncated">{block.name}</span>
                <span className="sidebar-count">{count(block.memories)}</span>
                <span className="visually-hidden">{block.memories === 1 ? "memory" : "memories"}</span>
              </button>
            </li>
          ))}
        </ul>
      </nav>
      <StatusSummary onOpen={onShowStatus} />
    </aside>
  );
}
