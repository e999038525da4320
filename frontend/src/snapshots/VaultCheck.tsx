import { useMutation } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { api, result, type Schemas } from "../api/client";
import { capitalised, counted } from "../lib/format";
import { Button } from "../ui/Button";
import { Row } from "../ui/Page";

export function VaultCheck() {
  const check = useMutation({ mutationFn: () => result(api.POST("/v1/verify", { body: {} })) });
  const lines = check.data
    ? linesOf(check.data)
    : [check.error?.message ?? "Checks every page, and every record against the log."];
  return (
    <Row
      title="Is the vault sound?"
      note={
        <span role="status" className="snapshots-text selectable">
          {lines.join("\n")}
        </span>
      }
    >
      <Button icon={ShieldCheck} disabled={check.isPending} onClick={() => check.mutate()}>
        {check.isPending ? "Verifying…" : "Verify the vault"}
      </Button>
    </Row>
  );
}

function linesOf({ ok, records, problems, unchecked = [] }: Schemas["Report"]) {
  const verdict = ok
    ? `Yes: ${counted(records, "record")} checked against its log.`
    : "No. Restore a snapshot from before the damage.";
  return [verdict, ...problems.map(capitalised), ...unchecked.map((gap) => `Not checked: ${gap}.`)];
}
