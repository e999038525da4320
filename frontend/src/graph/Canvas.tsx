import { Maximize, Minus, Plus } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useEffect, useEffectEvent, useId, useState } from "react";
import { useCommands } from "../frame/commands";
import { IconButton } from "../ui/Button";
import { Drawing } from "./Drawing";
import { type Layout, layOut, nextTowards, type Point } from "./layout";
import type { Node, Outline } from "./outline";
import { useCamera } from "./useCamera";

interface Props {
  outline: Outline;
  selected?: Node;
  marked?: Node[];
  onSelect: (node?: Node) => void;
  onOpen: (node: Node) => void;
}

const directions: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const panStep = 80;
const zoomStep = 1.35;
const origin = { x: 0, y: 0 };

function useLayout(outline: Outline): Layout {
  const [last, setLast] = useState(() => ({ outline, layout: layOut(outline, new Map()) }));
  if (last.outline === outline) return last.layout;
  const layout = layOut(outline, last.layout);
  setLast({ outline, layout });
  return layout;
}

export function Canvas({ outline, selected, marked, onSelect, onOpen }: Props) {
  const layout = useLayout(outline);
  const camera = useCamera(layout);
  const help = useId();
  const placeOf = (id: string) => layout.get(id) ?? origin;

  const selectedId = selected?.id;
  const reveal = useEffectEvent((id: string) => camera.reveal(placeOf(id)));
  useEffect(() => {
    if (selectedId) reveal(selectedId);
  }, [selectedId]);

  const controls = [
    { title: "Zoom in", icon: Plus, keys: "=", run: () => camera.zoom(zoomStep) },
    { title: "Zoom out", icon: Minus, keys: "-", run: () => camera.zoom(1 / zoomStep) },
    { title: "Fit the graph", icon: Maximize, keys: "0", run: camera.fit },
  ];
  useCommands(controls);

  const onKeyDown = (event: KeyboardEvent) => {
    const direction = directions[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (direction && event.shiftKey) camera.pan({ x: direction.x * panStep, y: direction.y * panStep });
    else if (direction && !selected) onSelect(outline.nodes[0]);
    else if (direction && selected) {
      const peers = outline.nodes.filter((node) => node.kind === selected.kind);
      onSelect(nextTowards(layout, placeOf(selected.id), direction, peers) ?? selected);
    } else if (event.key === "Enter" && selected) onOpen(selected);
    else if (event.key === "+") camera.zoom(zoomStep);
    else return;
    event.preventDefault();
  };
  const nodeUnder = ({ target }: MouseEvent) => {
    const id = target instanceof Element && target.closest("[data-node]")?.getAttribute("data-node");
    return outline.nodes.find((node) => node.id === id);
  };

  return (
    <div className="graph-stage">
      <div
        ref={camera.frame}
        className="graph-canvas"
        role="application"
        aria-label="Graph"
        aria-describedby={help}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onClick={(event) => camera.dragged() || onSelect(nodeUnder(event))}
        onDoubleClick={(event) => {
          const node = nodeUnder(event);
          if (node) onOpen(node);
        }}
        {...camera.pointer}
      >
        <Drawing
          outline={outline}
          placeOf={(id) => camera.project(placeOf(id))}
          width={camera.width}
          selected={selected}
          marked={marked}
        />
      </div>
      <p id={help} hidden>
        Arrow keys select, and with Shift they pan. Enter opens. The list beside the graph has the same links.
      </p>
      <p className="visually-hidden" role="status">
        {selected && `${selected.text}, ${selected.kind}`}
      </p>
      <ul className="graph-key soft" aria-label="Key">
        <li className="entity">Person or thing</li>
        <li className="memory">Memory</li>
        <li className="stated">Link</li>
      </ul>
      <div className="graph-controls" data-repeats>
        {controls.map(({ title, icon, keys, run }) => (
          <IconButton key={title} icon={icon} label={title} keys={keys} onClick={run} />
        ))}
      </div>
    </div>
  );
}
