import "./clients.css";

/** Stands in for a tool's logo, which is its vendor's to show. */
export function Monogram({ title }: { title: string }) {
  const [first = "", second = ""] = title.match(/[\p{L}\p{N}]+/gu) ?? [];
  const [initial = "?", next = ""] = first;
  return (
    <span className="monogram" aria-hidden>
      {initial.toUpperCase() + ([...second][0]?.toUpperCase() ?? next)}
    </span>
  );
}
