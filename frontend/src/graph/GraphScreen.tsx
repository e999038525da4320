import { Waypoints, X } from "lucide-react";
import { useRef, useState } from "react";
import type { Block } from "../api/client";
import { BlockSwitch } from "../blocks/BlockSwitch";
import { useCurrentBlock } from "../blocks/block";
import { useCommands } from "../frame/commands";
import { href, navigate, useRoute } from "../frame/router";
import { stepWithArrows } from "../lib/arrows";
import { count, counted } from "../lib/format";
import { useKept } from "../lib/useKept";
import { useWhenReady } from "../lib/useWhenReady";
import { SearchField } from "../list/SearchField";
import { Page } from "../ui/Page";
import { Loaded, Placeholder } from "../ui/Placeholder";
import { Canvas } from "./Canvas";
import { type Node, type Outline, useMatches, useOutline } from "./outline";
import { NodeDetail, NodeList } from "./Panel";
import "./graph.css";

export function GraphScreen() {
  const block = useCurrentBlock();
  return block && <BlockGraph key={block.id} block={block} />;
}

function BlockGraph({ block }: { block: Block }) {
  const focus = useRoute().params.get("focus") ?? undefined;
  const outline = useOutline(block.id, focus);
  const whole = focus && (
    <a className="button" href={href("graph", block.id)}>
      <X />
      Show the whole Block
    </a>
  );
  return (
    <Page
      title="Graph"
      actions={
        <>
          {whole}
          <BlockSwitch path="graph" current={block} />
        </>
      }
      layout="fill"
    >
      <Loaded query={outline} what="the graph">
        {(data) =>
          data.nodes.length ? (
            <Explorer block={block} focus={focus} outline={data} stale={outline.isPlaceholderData} />
          ) : (
            <Placeholder icon={<Waypoints />} title="Nothing is linked yet">
              <p>
                The people, projects and things that this Block's memories name appear here as the curator finds them.
              </p>
            </Placeholder>
          )
        }
      </Loaded>
    </Page>
  );
}

interface ExplorerProps {
  block: Block;
  focus?: string;
  outline: Outline;
  /** The outline is still that of the last focus. */
  stale: boolean;
}

function Explorer({ block, focus, outline, stale }: ExplorerProps) {
  const panel = useRef<HTMLElement>(null);
  const [typed, setTyped] = useState("");
  const [pick, setPick] = useKept<{ focus?: string; id?: string; inPanel?: boolean }>(`graph ${block.id}`, {
    focus,
    id: focus,
  });
  const [drawnFocus, setDrawnFocus] = useState(focus);
  if (!stale && drawnFocus !== focus) setDrawnFocus(focus);
  const selectedId = pick.focus === focus ? pick.id : focus;
  const selected = outline.nodes.find((node) => node.id === selectedId);
  const { matches, searching } = useMatches(block.id, typed.trim(), outline);

  const select = (node?: Node, inPanel = false) => {
    setTyped("");
    setPick({ focus, id: node?.id, inPanel });
  };
  const centre = (node: Node, inPanel = false) => {
    setTyped("");
    setPick({ focus: node.id, id: node.id, inPanel });
    navigate(href("graph", block.id, { focus: node.id }));
  };
  const onPick = (node: Node) => (outline.nodes.some(({ id }) => id === node.id) ? select : centre)(node, true);
  const setEntered = useWhenReady(!searching, () => matches?.[0] && onPick(matches[0]));
  const back = () => {
    if (panel.current?.contains(document.activeElement)) panel.current.querySelector("input")?.focus();
    select();
  };
  useCommands([selected && { title: "Clear the selection", keys: "escape", keysOnly: true, run: back }]);

  const entities = outline.nodes.filter((node) => node.kind === "entity").sort((a, b) => b.links - a.links);
  const part = entities.length < outline.entities;
  return (
    <div className="graph">
      <aside ref={panel} className="graph-panel" aria-label="People, things and links" onKeyDown={stepWithArrows}>
        <div className="bar">
          <SearchField
            label="Find in the graph"
            data-stop
            maxLength={200}
            value={typed}
            onChange={setTyped}
            onKeyDown={(event) => setEntered(event.key === "Enter")}
          />
        </div>
        <div className="graph-list" key={matches ? "matches" : `${selected?.id} ${drawnFocus}`}>
          {matches ? (
            <NodeList title={counted(matches.length, "match", "matches")} nodes={matches} onPick={onPick} />
          ) : selected ? (
            <NodeDetail
              node={selected}
              outline={outline}
              takeFocus={Boolean(pick.inPanel)}
              onPick={onPick}
              onBack={back}
              onCentre={selected.id === focus ? undefined : () => centre(selected, true)}
            />
          ) : entities.length ? (
            <NodeList
              title={`${part ? `${count(entities.length)} of ` : ""}${counted(outline.entities, "person or thing", "people and things")}`}
              nodes={entities}
              onPick={onPick}
            />
          ) : (
            <NodeList title="Linked memories" nodes={outline.nodes} onPick={onPick} />
          )}
        </div>
      </aside>
      <Canvas
        key={drawnFocus}
        outline={outline}
        selected={selected}
        marked={matches}
        onSelect={select}
        onOpen={(node) => (node.kind === "memory" ? navigate(href("memories", node.id)) : centre(node, true))}
      />
    </div>
  );
}
