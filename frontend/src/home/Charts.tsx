import { type PointerEvent, useState } from "react";
import type { Schemas } from "../api/client";
import { iconOf } from "../items/item";
import { capitalised, count, fullDate } from "../lib/format";
import { Section } from "../ui/Page";

/** Pointing at a day shows its count in place of today's. */
export function GrowthChart({ points, note }: { points: Schemas["GrowthPoint"][]; note: string }) {
  const [pointed, point] = useState<number>();
  const last = points.length - 1;
  const [first, shown, now] = [points[0], points[pointed ?? last], points[last]];
  if (!first || !shown || !now) return null;
  const x = (i: number) => (100 * i) / last;
  const y = (memories: number) => 99 - (95 * memories) / Math.max(1, now.memories);
  const line = points.map(({ memories }, i) => `${x(i)},${y(memories)}`).join(" ");
  const onPointerMove = (event: PointerEvent) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    point(Math.round(last * Math.min(1, Math.max(0, (event.clientX - left) / width))));
  };

  return (
    <section className="growth" aria-label="Growth">
      <div className="growth-title">
        <h2 className="numeric">
          {count(shown.memories)} {shown.memories === 1 ? "memory" : "memories"}
        </h2>
        <p className="soft">{pointed === undefined ? note : `by ${fullDate(shown.time)}`}</p>
      </div>
      <div className="growth-plot" onPointerMove={onPointerMove} onPointerLeave={() => point(undefined)}>
        <svg
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          role="img"
          aria-label={`From ${count(first.memories)} on ${fullDate(first.time)} to ${count(now.memories)} today`}
        >
          <polygon points={`0,100 ${line} 100,100`} />
          <polyline points={line} />
        </svg>
        <span style={{ left: `${x(pointed ?? last)}%`, top: `${y(shown.memories)}%` }} />
      </div>
      <div className="growth-axis soft" aria-hidden>
        <span>{fullDate(first.time)}</span>
        <span>Today</span>
      </div>
    </section>
  );
}

export function TypesChart({ types }: { types: Schemas["FacetValue"][] }) {
  const most = types[0]?.count ?? 1;
  return (
    <Section title="By type">
      <ul className="types">
        {types.map(({ value, count: n }) => {
          const Icon = iconOf({ type: value });
          return (
            <li key={value}>
              <Icon />
              {capitalised(value)}
              <span className="types-bar" style={{ width: `${(100 * n) / most}%` }} />
              <span className="soft numeric">{count(n)}</span>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
