import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { Link, Node, Outline } from "./outline";

export interface Point {
  x: number;
  y: number;
}

export type Layout = Map<string, Point>;

export const radiusOf = (node: Node) => (node.kind === "entity" ? Math.min(14, 3 + 1.7 * Math.sqrt(node.links)) : 2.5);

export const isSimilarity = (link: Link) => link.type === "related_to" && link.actor === "curator" && !link.label;

const ticks = 260;

/** Settles the nodes at once, with no animation. If most had a place before, those stay put and the others join them. */
export function layOut({ nodes, links }: Outline, before: Layout): Layout {
  const known = nodes.filter(({ id }) => before.has(id)).length;
  const growing = known > 0.8 * Math.max(nodes.length, before.size);
  if (growing && known === nodes.length) return before;

  const bodies = nodes.map((node) => {
    const place = growing ? before.get(node.id) : undefined;
    return { node, x: place?.x, y: place?.y, fx: place?.x, fy: place?.y };
  });
  type Body = (typeof bodies)[number];
  const isEntity = (body: Body) => body.node.kind === "entity";
  const springs = links
    .filter((link) => !isSimilarity(link) || link.from === nodes[0]?.id || link.to === nodes[0]?.id)
    .map((link) => ({ source: link.from, target: link.to, length: link.label ? 130 : 42 }));
  const linking = forceLink<Body, (typeof springs)[number]>(springs)
    .id((body) => body.node.id)
    .distance((spring) => spring.length);
  // The push has a short reach, or islands would drift far out and leave the middle cramped.
  const push = forceManyBody<Body>()
    .strength((body) => (isEntity(body) ? -330 : -60))
    .distanceMax(240);
  const room = forceCollide<Body>((body) => (isEntity(body) ? 32 : 20));
  forceSimulation(bodies)
    .force("links", linking)
    .force("push", push)
    .force("room", room)
    .force("x", forceX<Body>().strength(0.055))
    .force("y", forceY<Body>().strength(0.055))
    .alphaDecay(1 - 0.001 ** (1 / ticks))
    .stop()
    .tick(ticks);
  return new Map(bodies.map(({ node, x = 0, y = 0 }) => [node.id, { x, y }]));
}

/** The nearest node that lies in a direction, preferring those straight ahead. */
export function nextTowards(layout: Layout, from: Point, direction: Point, among: Node[]): Node | undefined {
  const costs = among.map((node) => {
    const { x, y } = layout.get(node.id) ?? from;
    const ahead = (x - from.x) * direction.x + (y - from.y) * direction.y;
    const aside = Math.abs((x - from.x) * direction.y - (y - from.y) * direction.x);
    return { node, cost: ahead > 0 ? ahead + 2 * aside : Number.POSITIVE_INFINITY };
  });
  return costs.filter(({ cost }) => Number.isFinite(cost)).sort((a, b) => a.cost - b.cost)[0]?.node;
}
