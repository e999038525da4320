import { clip, labelsAround, withoutOverlap } from "./labels";
import { isSimilarity, type Point, radiusOf } from "./layout";
import { type Link, labelOf, type Node, type Outline } from "./outline";

interface Props {
  outline: Outline;
  placeOf: (id: string) => Point;
  width: number;
  selected?: Node;
  /** What stands out when nothing is selected, such as the matches of a search. */
  marked?: Node[];
}

const classes = (...names: (string | false | undefined)[]) => names.filter(Boolean).join(" ");
const kindOf = (link: Link) => (link.type === "about" ? "about" : isSimilarity(link) ? "similar" : "stated");

/** Sizes are in pixels at every zoom, so that zooming in makes room for more labels. */
export function Drawing({ outline: { nodes, links }, placeOf, width, selected, marked }: Props) {
  const touches = (link: Link) => !marked && (link.from === selected?.id || link.to === selected?.id);
  const near = links.filter(touches);
  const layerOf = (link: Link) => (touches(link) ? 2 : 0) + (kindOf(link) === "stated" ? 1 : 0);
  const lit = marked
    ? new Set(marked.map(({ id }) => id))
    : selected && new Set([selected.id, ...near.flatMap((l) => [l.from, l.to])]);
  const byId = new Map(nodes.map((node) => [node.id, node]));

  const rank = (node: Node) => (node.id === selected?.id ? 0 : lit?.has(node.id) ? 1 : 2);
  const names = [...nodes]
    .sort((a, b) => rank(a) - rank(b) || +(a.kind === "memory") - +(b.kind === "memory") || b.links - a.links)
    .map((node) => ({
      key: node.id,
      node: node.id,
      look: classes("graph-name", node.kind, lit && (lit.has(node.id) ? "lit" : "dim")),
      first: rank(node) < 2,
      needed: rank(node) < 2 || node.kind === "entity",
      ways: labelsAround(placeOf(node.id), node, node.id === selected?.id),
    }));
  const relations = near
    .filter((link) => kindOf(link) === "stated")
    .map((link) => {
      const [from, to] = [placeOf(link.from), placeOf(link.to)];
      return {
        key: link.id,
        node: undefined,
        look: "graph-relation",
        needed: true,
        ways: [{ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 + 3, text: clip(labelOf(link), 20) }],
      };
    });
  const labels = withoutOverlap(
    [...names.filter((name) => name.first), ...relations, ...names.filter((name) => !name.first)],
    nodes.map((node) => ({ ...placeOf(node.id), id: node.id, radius: radiusOf(node) })),
    width,
  );

  return (
    <svg aria-hidden="true">
      <defs>
        {["graph-arrow", "graph-arrow-lit"].map((id) => (
          <marker
            key={id}
            id={id}
            markerWidth="7"
            markerHeight="6"
            refX="6"
            refY="3"
            orient="auto"
            markerUnits="userSpaceOnUse"
          >
            <path d="M0 0 7 3 0 6Z" />
          </marker>
        ))}
      </defs>
      {[...links]
        .sort((a, b) => layerOf(a) - layerOf(b))
        .map((link) => {
          const [from, to, target] = [placeOf(link.from), placeOf(link.to), byId.get(link.to)];
          // It stops short, so that the arrow's head shows.
          const reach = 1 - (target ? radiusOf(target) + 3 : 0) / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
          return (
            <line
              key={link.id}
              className={classes("graph-link", kindOf(link), lit && (touches(link) ? "lit" : "dim"))}
              x1={from.x}
              y1={from.y}
              x2={from.x + (to.x - from.x) * reach}
              y2={from.y + (to.y - from.y) * reach}
            />
          );
        })}
      {nodes.map((node) => {
        const { x, y } = placeOf(node.id);
        const look = classes(
          "graph-node",
          node.kind,
          node.state,
          node.id === selected?.id && "selected",
          lit && (lit.has(node.id) ? "lit" : "dim"),
        );
        return (
          <g key={node.id} className={look} data-node={node.id} transform={`translate(${x} ${y})`}>
            <title>{node.text}</title>
            <circle className="graph-halo" r={radiusOf(node) + 5} />
            <circle r={radiusOf(node)} />
          </g>
        );
      })}
      {labels.map(({ key, node, look, x, y, text }) => (
        <text key={key} className={look} data-node={node} x={x} y={y}>
          {text}
        </text>
      ))}
    </svg>
  );
}
