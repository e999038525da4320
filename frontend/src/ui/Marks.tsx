import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { keyCaps } from "../lib/shortcuts";

interface BadgeProps {
  tone?: "accent" | "warning" | "danger";
  title?: string;
  children: ReactNode;
}

export function Badge({ tone, title, children }: BadgeProps) {
  return (
    <span className={tone ? `badge ${tone}` : "badge"} title={title}>
      {children}
    </span>
  );
}

/** How full something is. Work in progress is a `<progress>`. */
export function Meter({ label, value, max = 1, warn }: { label: string; value: number; max?: number; warn?: boolean }) {
  const shown = Math.min(value, max);
  return (
    // biome-ignore lint/a11y/useSemanticElements: web views do not agree on how to style <meter>
    <div
      className={warn ? "meter warning" : "meter"}
      role="meter"
      aria-label={label}
      aria-valuenow={shown}
      aria-valuemin={0}
      aria-valuemax={max}
    >
      <div style={{ width: `${max ? (100 * shown) / max : 0}%` }} />
    </div>
  );
}

/** Keys as commands spell them. Beside a control they are a hint, which screen readers skip. */
export function Keys({ keys, spoken }: { keys: string; spoken?: boolean }) {
  return (
    <span className="keys" aria-hidden={!spoken}>
      {keyCaps(keys).map((cap, i) => (
        <kbd key={i}>{cap}</kbd>
      ))}
    </span>
  );
}

export function Caution({ children }: { children: ReactNode }) {
  return (
    <div className="caution">
      <TriangleAlert />
      <div>{children}</div>
    </div>
  );
}
