const excerptLength = 280;
const excerptLead = 22;
const unspaced = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;

/** Matches the query's words, less those too short to mean much. They hold no character that a pattern treats specially. */
export function patternOf(query: string): RegExp | undefined {
  const words = (query.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).filter((word) => word.length > 2 || unspaced.test(word));
  const longestFirst = words.slice(0, 32).sort((a, b) => b.length - a.length);
  // \b keeps "our" out of "hours". It knows only ASCII letters.
  const choices = longestFirst.map((word) => (/^\w/.test(word) ? `\\b${word}` : word));
  return choices.length ? new RegExp(`(${choices.join("|")})`, "iu") : undefined;
}

/** As much of a text as a row can show, from just before its first match. */
export function excerptOf(text: string, pattern?: RegExp): string {
  const match = pattern ? text.search(pattern) : 0;
  if (match < 2 * excerptLead) return text.slice(0, excerptLength);
  const lead = text.slice(match - excerptLead, match);
  return `…${lead.slice(lead.indexOf(" ") + 1)}${text.slice(match, match + excerptLength)}`;
}

export function Highlighted({ text, pattern }: { text: string; pattern?: RegExp }) {
  if (!pattern) return text;
  return text.split(pattern).map((part, i) => (i % 2 ? <mark key={i}>{part}</mark> : part));
}
