import type { Schemas } from "../api/client";

export function Items({ label, items }: { label: string; items: Schemas["ErasedItem"][] }) {
  if (!items.length) return null;
  return (
    <ul className="card erase-items" aria-label={label} tabIndex={0}>
      {items.map((item) => (
        <li key={item.id} className="inline">
          <span className="grow truncated" dir="auto" title={item.text}>
            {item.text}
          </span>
          <span className="soft">
            {item.cut ? `Part of a ${item.kind}` : item.kind === "memory" ? "Memory" : "Message"} in {item.block}
          </span>
        </li>
      ))}
    </ul>
  );
}
