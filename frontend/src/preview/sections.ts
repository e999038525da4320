/** A line of a context, without the id that only a model needs. */
export interface Line {
  text: string;
  day?: string;
  /** Its Block, its project, and marks such as "disputed". */
  notes: string[];
  /** It is there because the line above links to it. */
  linked: boolean;
}

export interface Section {
  heading: string;
  lines: Line[];
}

const item = /^(\s*)- (?:\[(?!…)(?:[0-9a-f]{8}\b ?)?(\d{4}-\d\d-\d\d)?([^\]]*)\] )?(.*)/;

/** Reads what package recall writes in Go. A line that is no item is shown whole, as a heading, so nothing is hidden. */
export function sectionsOf(context: string): Section[] {
  const sections: Section[] = [];
  for (const line of context.split("\n").filter((line) => line && !/^<\/?cairn-context>$/.test(line))) {
    const [isItem, indent, day, marks = "", text = ""] = line.match(item) ?? [];
    if (!isItem || !sections.length) sections.push({ heading: isItem ? "" : line.replace(/:$/, ""), lines: [] });
    const notes = marks.split(",").map((mark) => mark.trim());
    if (isItem) sections.at(-1)?.lines.push({ text, day, notes: notes.filter(Boolean), linked: Boolean(indent) });
  }
  return sections;
}
