import { FileText, RefreshCw } from "lucide-react";
import { useState } from "react";
import { api, at, result, type Schemas } from "../api/client";
import { useClientTitle } from "../clients/clients";
import { openDialog } from "../frame/dialogs";
import { ago, counted } from "../lib/format";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/FormDialog";
import { Row, Section } from "../ui/Page";
import { toast } from "../ui/Toasts";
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
              onClick={() => openDialog((close) => <RemoveDialog run={run} title={titleOf(run)} onClose={close} />)}
            >
              Remove…
            </Button>
          </Row>
        ))}
      </div>
    </Section>
  );
}

function RemoveDialog({ run, title, onClose }: { run: Ingest; title: string; onClose: () => void }) {
  const remove = async () => {
    const done = await result(api.DELETE("/v1/ingests/{ref}", at(run.id)));
    for (const job of imports.get()) if (job.result?.ingest === run.id) dismissImport(job);
    toast({
      message: `Removed ${amountsOf(done) || "nothing"}`,
      detail: done.kept ? `Kept ${counted(done.kept, "memory", "memories")} that you have changed since.` : undefined,
    });
  };
  return (
    <FormDialog title="Remove what was brought in?" action="Remove" danger onSubmit={remove} onClose={onClose}>
      <p className="sources-confirm">
        <strong>{title}</strong> brought {amountsOf(run)}. They are removed wherever they are now, with what the curator
        learnt from them. {run.automatic && "A followed history is no longer followed. "}The original is not touched.
      </p>
    </FormDialog>
  );
}
