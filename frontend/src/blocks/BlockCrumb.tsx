import { ChevronRight } from "lucide-react";
import { useBlockList } from "../api/queries";
import { href } from "../frame/router";

/** Leads from a memory or conversation up to its Block. */
export function BlockCrumb({ id, tab }: { id: string; tab?: string }) {
  const block = useBlockList().find((block) => block.id === id);
  return (
    <span className="crumb">
      <a className="truncated" href={href("blocks", id, { tab })}>
        {block?.name}
      </a>
      <ChevronRight />
    </span>
  );
}
