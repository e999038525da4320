import { Box, ChevronDown } from "lucide-react";
import type { Block } from "../api/client";
import { useBlockList } from "../api/queries";
import { href, navigate } from "../frame/router";
import { Menu } from "../ui/Menu";
import { isInbox } from "./block";

/** For the header of a screen that looks at one Block: opens the same screen on another. */
export function BlockSwitch({ path, current }: { path: string; current: Block }) {
  const items = useBlockList()
    .filter((block) => !isInbox(block))
    .map(({ id, name }) => ({ title: name, checked: id === current.id, run: () => navigate(href(path, id)) }));
  return (
    <Menu label="Block" icon={Box} items={items}>
      <span className="visually-hidden">Block:</span>
      <span className="truncated" style={{ maxWidth: "clamp(40px, 100vw - 730px, 180px)" }}>
        {current.name}
      </span>
      <ChevronDown />
    </Menu>
  );
}
