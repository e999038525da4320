import { ArrowLeft, AtSign, Box, Building2, Cpu, Focus, type LucideIcon, MapPin, User } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { href } from "../frame/router";
import { iconOf } from "../items/item";
import { capitalised, count, counted } from "../lib/format";
import { Button } from "../ui/Button";
import { type Node, type Outline, tiesOf } from "./outline";

const entityIcons: Record<string, LucideIcon> = {
  person: User,
  project: Box,
  technology: Cpu,
  organisation: Building2,
  place: MapPin,
};

interface RowProps {
  node: Node;
  children?: ReactNode;
  onPick: (node: Node) => void;
}

function NodeRow({ node, children, onPick }: RowProps) {
  const Icon = node.kind === "entity" ? (entityIcons[node.type] ?? AtSign) : iconOf(node);
  return (
    <li>
      <button type="button" className={`graph-row ${node.state ?? ""}`} data-stop onClick={() => onPick(node)}>
        <Icon />
        <span dir="auto">{children ?? node.text}</span>
        {node.kind === "entity" && !children && (
          <span className="soft numeric">
            {count(node.links)}
            <span className="visually-hidden"> links</span>
          </span>
        )}
      </button>
    </li>
  );
}

export function NodeList({ title, nodes, onPick }: { title: string; nodes: Node[] } & Pick<RowProps, "onPick">) {
  return (
    <>
      <h2 className="graph-heading" aria-live="polite">
        {title}
      </h2>
      <ul>
        {nodes.map((node) => (
          <NodeRow key={node.id} node={node} onPick={onPick} />
        ))}
      </ul>
    </>
  );
}

interface DetailProps extends Pick<RowProps, "node" | "onPick"> {
  outline: Outline;
  /** It was reached by a control that is now gone. */
  takeFocus: boolean;
  onBack: () => void;
  onCentre?: () => void;
}

export function NodeDetail({ node, outline, takeFocus, onPick, onBack, onCentre }: DetailProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (takeFocus) heading.current?.focus();
  }, [takeFocus]);
  const groups = tiesOf(node, outline);
  return (
    <>
      <div className="graph-detail">
        <Button variant="quiet" size="small" icon={ArrowLeft} onClick={onBack}>
          All people and things
        </Button>
        <h2 ref={heading} className={`selectable ${node.kind}`} tabIndex={-1} dir="auto" data-stop>
          {node.text}
        </h2>
        <p className="soft">
          {[capitalised(node.type), node.state === "superseded" && "replaced", counted(node.links, "link")]
            .filter(Boolean)
            .join(" · ")}
        </p>
        <div className="inline wrap">
          {node.kind === "memory" && (
            <a className="button small" href={href("memories", node.id)}>
              Open memory
            </a>
          )}
          {onCentre && (
            <Button size="small" icon={Focus} onClick={onCentre}>
              Show surroundings
            </Button>
          )}
        </div>
      </div>
      {groups.map(([title, ties]) => (
        <div key={title}>
          <h3 className="graph-heading">{title}</h3>
          <ul>
            {ties.map(({ link, other, sentence }) => (
              <NodeRow key={link.id} node={other} onPick={onPick}>
                {sentence}
              </NodeRow>
            ))}
          </ul>
        </div>
      ))}
    </>
  );
}
