import type { Schemas } from "../api/client";

export type Line = Schemas["Timeline"];

/** How far along the Block's life a time is, from 0 to 1. It defaults to now. */
export function along({ from, to }: Line, time?: string | number): number {
  const start = Date.parse(from);
  const share = (new Date(time ?? Date.now()).getTime() - start) / (Date.parse(to) - start);
  return Math.max(0, Math.min(1, share));
}

export const percent = (share: number) => `${100 * share}%`;

const mostTicks = 8;

/** Round dates across the span: days, months or years, whichever gives a handful. */
export function ticksOf({ from, to }: Line): { time: number; unit: "day" | "month" | "year" }[] {
  const [start, end] = [new Date(from), new Date(to)];
  const days = (end.getTime() - start.getTime()) / 86_400_000;
  const [unit, length] =
    days < 75 ? (["day", 1] as const) : days < 1100 ? (["month", 30] as const) : (["year", 365] as const);
  const step = Math.ceil(days / length / mostTicks);
  const [year, month, day] = [start.getFullYear(), start.getMonth(), start.getDate()];
  return Array.from({ length: mostTicks + 1 }, (_, i) => {
    const n = 1 + i * step;
    const date = { day: [year, month, day + n], month: [year, month + n, 1], year: [year + n, 0, 1] }[unit];
    return { time: new Date(...(date as [number, number, number])).getTime(), unit };
  }).filter(({ time }) => time < end.getTime());
}
