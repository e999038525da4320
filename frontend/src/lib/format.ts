const numbers = new Intl.NumberFormat(locale());
const clock = new Intl.DateTimeFormat(locale(), { timeStyle: "short" });
const dayOfYear = new Intl.DateTimeFormat(locale(), { day: "numeric", month: "short" });
const day = new Intl.DateTimeFormat(locale(), { dateStyle: "medium" });
const wholeDay = new Intl.DateTimeFormat(locale(), { dateStyle: "full" });
const moment = new Intl.DateTimeFormat(locale(), { dateStyle: "medium", timeStyle: "short" });

/** WebKitGTK passes on a system locale such as "C", which is no language tag. */
function locale(): string {
  try {
    return new Intl.Locale(navigator.language).toString();
  } catch {
    return "en";
  }
}

export function count(n: number): string {
  return numbers.format(n);
}

export function counted(n: number, one: string, many = `${one}s`): string {
  return `${count(n)} ${n === 1 ? one : many}`;
}

/** As short as tells it apart: the time today, the day this year, else the date. */
export function briefTime(time: string): string {
  const then = new Date(time);
  const now = new Date();
  if (then.toDateString() === now.toDateString()) return clock.format(then);
  return (then.getFullYear() === now.getFullYear() ? dayOfYear : day).format(then);
}

export function fullTime(time: string): string {
  return moment.format(new Date(time));
}

export function fullDate(time: string): string {
  return day.format(new Date(time));
}

export function dayAndDate(time: string): string {
  return wholeDay.format(new Date(time));
}

export function timeOfDay(time: string): string {
  return clock.format(new Date(time));
}

const dateParts = {
  day: dayOfYear,
  month: new Intl.DateTimeFormat(locale(), { month: "short" }),
  monthAndYear: new Intl.DateTimeFormat(locale(), { month: "long", year: "numeric" }),
  year: new Intl.DateTimeFormat(locale(), { year: "numeric" }),
};

export function datePart(time: string | number, part: keyof typeof dateParts): string {
  return dateParts[part].format(new Date(time));
}

const spans = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** "3 hours ago". It stands inside English sentences, so it is English whatever the locale. */
export function ago(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const span = spans.find(([, length]) => seconds >= length);
  return span ? `${counted(Math.floor(seconds / span[1]), span[0])} ago` : "just now";
}

export function size(bytes: number): string {
  if (bytes >= 1e9) return `${count(Math.round(bytes / 1e8) / 10)} GB`;
  return bytes < 1e6 ? `${count(Math.round(bytes / 1e3))} kB` : `${count(Math.round(bytes / 1e5) / 10)} MB`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

const quotedLength = 80;

export function quoted(text: string): string {
  return `“${text.length > quotedLength ? `${text.slice(0, quotedLength)}…` : text}”`;
}

/** Joins those that there are. */
export function sentences(...all: (string | false | 0 | undefined)[]): string {
  return all.filter(Boolean).join(" ");
}
