import { keepPreviousData } from "@tanstack/react-query";
import type { Schemas } from "../api/client";
import { keepLastAnswer, useGet } from "../api/read";
import { wordings } from "../items/links";

export type Outline = Schemas["Outline"];
export type Node = Schemas["OutlineNode"];
export type Link = Schemas["Link"];

export function useOutline(block: string, around?: string) {
  return useGet("/v1/outline", { query: { block, around } }, { placeholderData: keepPreviousData });
}

/** Entities come from the whole Block, and memories from what is drawn. While `searching`, they may answer an earlier name. */
export function useMatches(block: string, name: string, outline: Outline): { matches?: Node[]; searching: boolean } {
  const { data, isLoading, isPlaceholderData } = useGet(
    "/v1/outline/matches",
    { query: { block, name } },
    { ...keepLastAnswer, enabled: name !== "" },
  );
  if (!name || !data) return { searching: isLoading };
  const says = (node: Node) => node.kind === "memory" && node.text.toLowerCase().includes(name.toLowerCase());
  return { matches: [...data.entities, ...outline.nodes.filter(says)], searching: isPlaceholderData };
}

export const labelOf = (link: Link) => link.label ?? link.type.replace("_", " ");

export interface Tie {
  link: Link;
  other: Node;
  /** For a relation between entities: the whole statement, which reads the same from both ends. */
  sentence?: string;
}

/** What a node is linked to, under headings. Mere similarity comes last. */
export function tiesOf(node: Node, { nodes, links }: Outline): [heading: string, ties: Tie[]][] {
  const groups = new Map<string, Tie[]>([["Relations", []]]);
  for (const link of links) {
    const leaves = link.from === node.id;
    const other = nodes.find(({ id }) => id === (leaves ? link.to : link.from));
    if (!other || !(leaves || link.to === node.id)) continue;
    const [from, to] = leaves ? [node, other] : [other, node];
    const sentence = link.label && from.kind === "entity" ? `${from.text} ${link.label} ${to.text}` : undefined;
    const heading = sentence ? "Relations" : (wordings[link.type]?.[leaves ? 0 : 1] ?? link.type);
    groups.set(heading, [...(groups.get(heading) ?? []), { link, other, sentence }]);
  }
  return [...groups]
    .filter(([, ties]) => ties.length)
    .sort(([a], [b]) => +(a === "Related to") - +(b === "Related to"));
}
