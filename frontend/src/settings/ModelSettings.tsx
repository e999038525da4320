import { useState } from "react";
import { useStatus } from "../api/queries";
import { changeSetting, useSettings } from "../api/settings";
import { progressOf } from "../service/progress";
import { Button } from "../ui/Button";
import { Switch } from "../ui/Field";
import { Caution } from "../ui/Marks";
import { Row, Section } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { ModelRow } from "./ModelRow";
import { type Model, useModels } from "./models";
import { SwitchRow } from "./rows";

export function ModelSettings() {
  return (
    <Loaded query={useModels()} what="the models">
      {(models) => {
        const ofKind = (kind: Model["kind"]) => models.filter((model) => model.kind === kind);
        return (
          <>
            <Section
              title="Search by meaning"
              note="After a change everything is indexed again, and is found by its words until then."
            >
              <EmbedderNews />
              <ModelList models={ofKind("embedder")} />
            </Section>
            <Section title="Thorough search" note="It reads the best results again, to put them in a better order.">
              <ModelList models={ofKind("reranker")} />
            </Section>
            <Section title="Curator" note="Without a model, built-in rules pick out the plainest facts.">
              <ModelList models={ofKind("chat")} />
            </Section>
            <Section
              title="Downloads"
              note="Models come from their publishers on Hugging Face, and run on this computer."
            >
              <div className="card">
                <SwitchRow name="download-models" title="Fetch the search model when it is missing" />
                <WordsOnly />
              </div>
            </Section>
          </>
        );
      }}
    </Loaded>
  );
}

/** Those that most people want, and any that they have. The rest are behind a button. */
function ModelList({ models }: { models: Model[] }) {
  const [all, setAll] = useState(false);
  const suggestion = useStatus().data?.suggested_embedder;
  const shown = models.filter(
    (model, i) =>
      all ||
      model.default ||
      model.multilingual ||
      model.installed ||
      model.progress ||
      model.kept_bytes ||
      model.error ||
      (model.kind === "chat" && i < 2),
  );
  return (
    <div className="card">
      {shown.map((model) => (
        <ModelRow key={model.path} model={model}>
          {suggestion?.model === model.name && <strong className="model-advice">{suggestion.reason}</strong>}
        </ModelRow>
      ))}
      {shown.length < models.length && (
        <div className="model-more">
          <Button variant="quiet" size="small" onClick={() => setAll(true)}>
            Show {models.length - shown.length} more
          </Button>
        </div>
      )}
    </div>
  );
}

export function EmbedderNews() {
  const status = useStatus().data;
  const installed = useModels().data?.some((model) => model.kind === "embedder" && model.in_use);
  if (status?.embedder.state === "unavailable") {
    // A download that failed says why in its own row.
    if (!installed) return <Caution>Search goes by words only until one of these is installed.</Caution>;
    return <Caution>Search goes by words only. {status.embedder.reason}</Caution>;
  }
  const progress = status?.embedder.state === "ready" && progressOf(status);
  return (
    progress && (
      <div className="inline soft">
        <progress className="model-progress" aria-label={progress.label} value={progress.share} />
        {progress.label} <span className="numeric">{progress.amount}</span>
      </div>
    )
  );
}

function WordsOnly() {
  const off = useSettings().data?.embedder === "off";
  const title = "Search by words only";
  return (
    <Row title={title} note="No search model is fetched or loaded.">
      <Switch label={title} checked={off} onChange={(on) => changeSetting(title, "embedder", on ? "off" : "on")} />
    </Row>
  );
}
