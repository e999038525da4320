const numbers = new Intl.NumberFormat(locale());
const clock = new Intl.DateTimeFormat(locale(), { timeStyle: "short" });
const dayOfYear = new Intl.DateTimeFormat(locale(), { day: "numeric", month: "short" });
const day = new Intl.DateTimeFormat(locale(), { dateStyle: "medium" });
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

export function size(bytes: number): string {
  return bytes < 1e6 ? `${count(Math.round(bytes / 1e3))} kB` : `${count(Math.round(bytes / 1e5) / 10)} MB`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** Quotes a name for a command that the user will paste into a shell. Clients choose their own names. */
export function shellWord(name: string): string {
  return /^[\w.-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
}
