const dayMs = 86_400_000;

/** A day of the user's calendar, counted from 1970. */
export function dayOf(time: string | number): number {
  const date = new Date(time);
  return Math.floor((date.getTime() - date.getTimezoneOffset() * 60_000) / dayMs);
}

export const today = () => dayOf(Date.now());

/** "2026-03-14", as a date field has it. */
export const spellDay = (day: number) => new Date(day * dayMs).toISOString().slice(0, 10);

export function parseDay(spelt: string | null): number | undefined {
  // A date field passes through the years 0002, 0020 and 0202 while one is typed.
  const time = /^[12]\d{3}-\d\d-\d\d$/.test(spelt ?? "") ? Date.parse(spelt ?? "") : Number.NaN;
  return Number.isNaN(time) ? undefined : time / dayMs;
}

export const startOfDay = (day: number) => new Date(`${spellDay(day)}T00:00`).toISOString();

/** The day's last moment here, so that all that happened on it counts. */
export const endOfDay = (day: number) => new Date(`${spellDay(day)}T23:59:59.999`).toISOString();
