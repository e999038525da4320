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
    : [check.error?.message ?? "Reads the whole vault, and reports anything that is corrupt or altered."];
  return (
    <Row
      title="Check for damage"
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
    ? `No damage in ${counted(records, "record")}.`
    : "The vault is damaged. Restore a snapshot from before that.";
  return [verdict, ...problems.map(capitalised), ...unchecked.map((gap) => `Not checked: ${gap}.`)];
}
