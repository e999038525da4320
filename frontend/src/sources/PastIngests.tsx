import { FileText, RefreshCw } from "lucide-react";
import { useState } from "react";
import { api, at, result, type Schemas } from "../api/client";
import { useClientTitle } from "../clients/clients";
import { ask } from "../frame/ask";
import { ago, counted, sentences } from "../lib/format";
import { Button } from "../ui/Button";
import { Row, Section } from "../ui/Page";
import { amountsOf } from "./ImportRow";
import { dismissImport, imports, useIngests } from "./imports";
import { useHomePaths } from "./rules";

type Ingest = Schemas["Ingest"];

const shownAtFirst = 6;

export function PastIngests() {
  const runs = useIngests();
  const [all, setAll] = useState(false);
  const { shorten } = useHomePaths();
  const clientTitle = useClientTitle();
  if (!runs?.length) return null;
  const titleOf = ({ label, automatic }: Ingest) =>
    automatic ? label.replace(/^followed (.+)/, (_, id) => `History of ${clientTitle(id)}`) : shorten(label);
  return (
    <Section
      title="Brought in"
      actions={
        runs.length > shownAtFirst && (
          <Button variant="quiet" size="small" onClick={() => setAll(!all)}>
            {all ? "Show the latest" : `Show all ${runs.length}`}
          </Button>
        )
      }
    >
      <div className="card">
        {runs.slice(0, all ? undefined : shownAtFirst).map((run) => (
          <Row
            key={run.id}
            icon={run.automatic ? <RefreshCw /> : <FileText />}
            title={<bdi>{titleOf(run)}</bdi>}
            note={`${amountsOf(run)} · ${run.automatic ? "began " : ""}${ago(run.started_at)}`}
          >
            <Button
              variant="quiet"
              aria-label={`Remove ${titleOf(run)}`}
              onClick={() => askToRemove(run, titleOf(run))}
            >
              Remove…
            </Button>
          </Row>
        ))}
      </div>
    </Section>
  );
}

function askToRemove(run: Ingest, title: string) {
  ask({
    title: "Remove what was brought in?",
    text: sentences(
      `${title} brought ${amountsOf(run)}.`,
      "They are removed wherever they are now, with what the curator learnt from them. This cannot be undone.",
      run.automatic && "A followed history is no longer followed.",
      "The original is not touched.",
    ),
    action: "Remove",
    danger: true,
    async onSubmit() {
      const done = await result(api.DELETE("/v1/ingests/{ref}", at(run.id)));
      for (const job of imports.get()) if (job.result?.ingest === run.id) dismissImport(job);
      return done;
    },
    tell: (done) => ({
      message: `Removed ${amountsOf(done) || "nothing"}`,
      detail: done.kept ? `Kept ${counted(done.kept, "memory", "memories")} that you have changed since.` : undefined,
    }),
  });
}
