import { Check, Download, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { act } from "../api/act";
import { ask } from "../frame/ask";
import { size } from "../lib/format";
import { Button, IconButton } from "../ui/Button";
import { Badge } from "../ui/Marks";
import { Row } from "../ui/Page";
import { adopt, cancelPull, type Model, removeModel } from "./models";
import "./settings.css";

interface Props {
  model: Model;
  /** What it is for, in place of its title. */
  purpose?: string;
  /** Has conversations read again once it has been fetched. */
  reread?: boolean;
  children?: ReactNode;
}

export function ModelRow({ model, purpose, reread, children }: Props) {
  const title = (
    <span className="inline">
      {purpose ?? model.title}
      {!purpose && model.default && <Badge>Recommended</Badge>}
    </span>
  );
  const facts = [
    purpose && model.title,
    model.holder && `Belongs to ${model.holder}`,
    model.installed && `${size(model.disk_bytes)} on disk`,
    model.kept_bytes && `${size(model.kept_bytes)} downloaded so far`,
    `needs ${size(model.memory_bytes)} of RAM`,
    model.licence === "Not stated" ? "licence not stated" : model.licence.replaceAll("-", "\u2011"),
  ];
  const line = facts.filter(Boolean).join(" · ");
  const note = (
    <>
      {children && <p>{children}</p>}
      {model.progress ? <Progress model={model} {...model.progress} /> : <p className="model-facts">{line}</p>}
      {model.error && (
        <p className="form-error" role="alert">
          {model.error}
        </p>
      )}
    </>
  );
  const onDisk = model.installed || (Boolean(model.kept_bytes) && !model.progress);
  const removable = !purpose && onDisk && !model.holder && !(model.in_use && model.kind === "embedder");
  return (
    <Row title={title} note={note}>
      {removable && <IconButton icon={Trash2} label={`Remove ${model.title}`} onClick={() => confirmRemoval(model)} />}
      <Action model={model} reread={reread} />
    </Row>
  );
}

function Progress({ model, stage, done, total }: { model: Model } & NonNullable<Model["progress"]>) {
  return (
    <div className="inline">
      <progress className="model-progress" aria-label={`Getting ${model.title}`} value={done} max={total || 1} />
      <span className="numeric">{stage === "converting" ? "Preparing…" : `${size(done)} of ${size(total)}`}</span>
    </div>
  );
}

function Action({ model, reread }: Pick<Props, "model" | "reread">) {
  if (model.in_use && !model.progress) {
    return (
      <Badge tone="accent">
        <Check /> In use
      </Badge>
    );
  }
  const { verb, icon, run } = model.progress
    ? { verb: "Cancel", icon: undefined, run: cancelPull }
    : model.installed
      ? { verb: "Use", icon: undefined, run: adopt }
      : { verb: `Get ${size(model.download_bytes)}`, icon: Download, run: () => adopt(model, reread) };
  return (
    <Button
      icon={icon}
      className="numeric"
      aria-label={`${verb}: ${model.title}`}
      onClick={() => act(() => run(model))}
    >
      {verb}
    </Button>
  );
}

function confirmRemoval(model: Model) {
  const [frees, costs] = [size(model.kept_bytes ?? model.disk_bytes), size(model.download_bytes)];
  ask({
    title: `Remove ${model.title}?`,
    text: `It frees ${frees}. Getting it again is a download of ${costs}.`,
    action: "Remove",
    danger: true,
    onSubmit: () => removeModel(model),
  });
}
