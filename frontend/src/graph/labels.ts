import { type Point, radiusOf } from "./layout";
import type { Node } from "./outline";

/** One way to write a label: its text, and the middle of its baseline. */
type Way = Point & { text: string };
type Dot = Point & { id: string; radius: number };

const height = 13;
const widthOf = (text: string) => text.length * 6.2;

/** Cuts a text after a word, if it has more than one. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = [...text.slice(0, 2 * length)].slice(0, length).join("");
  return `${start.replace(/(\S),? +\S*$/, "$1")}…`;
}

/** The ways to label a node, the best first: below it, above it or beside it, and then the same in fewer words. */
export function labelsAround({ x, y }: Point, node: Node, selected: boolean): Way[] {
  const radius = radiusOf(node);
  const lengths = node.kind === "entity" ? [24] : selected ? [44] : [30, 20];
  return lengths.flatMap((length) => {
    const text = clip(node.text, length);
    const aside = radius + 4 + widthOf(text) / 2;
    return [
      { text, x, y: y + radius + 13 },
      { text, x, y: y - radius - 5 },
      { text, x: x + aside, y: y + 4 },
      { text, x: x - aside, y: y + 4 },
    ];
  });
}

/**
 * Writes each label, in the order given, in its first way that overlaps no earlier one, lies within the picture and
 * covers no other dot. One that is `needed` may cover a dot. The rest wait until zooming in makes room.
 */
export function withoutOverlap<Label extends { key: string; needed: boolean; ways: Way[] }>(
  labels: Label[],
  dots: Dot[],
  width: number,
) {
  const placed: (Label & Way)[] = [];
  const collide = (a: Way, b: Way) =>
    Math.abs(a.y - b.y) < height && Math.abs(a.x - b.x) < (widthOf(a.text) + widthOf(b.text)) / 2 + 6;
  const covers = ({ x, y, text }: Way, dot: Dot) =>
    Math.abs(y - 4 - dot.y) < height / 2 + dot.radius && Math.abs(x - dot.x) < widthOf(text) / 2 + dot.radius;
  const fits = ({ x, text }: Way) => Math.min(x, width - x) > widthOf(text) / 2;
  for (const label of labels) {
    const isFree = (way: Way) => !placed.some((other) => collide(way, other));
    const isClear = (way: Way) =>
      fits(way) && isFree(way) && !dots.some((dot) => dot.id !== label.key && covers(way, dot));
    const way = label.ways.find(isClear) ?? (label.needed && label.ways.find(isFree));
    if (way) placed.push({ ...label, ...way });
  }
  return placed;
}
