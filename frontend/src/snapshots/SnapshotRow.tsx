import { ArchiveRestore, ShieldCheck, Trash2 } from "lucide-react";
import { act } from "../api/act";
import { api, at, result, type Schemas } from "../api/client";
import { ask } from "../frame/ask";
import { openDialog } from "../frame/dialogs";
import { href } from "../frame/router";
import { counted, fullTime, size } from "../lib/format";
import { Badge } from "../ui/Marks";
import { Menu } from "../ui/Menu";
import { Row } from "../ui/Page";
import { nameOf, reasons, type Snapshot } from "./queries";
import { ConfirmRestore } from "./Restore";

function placeOf({ paths }: Snapshot, { folder }: Schemas["SnapshotOverview"]) {
  const here = paths.filter((path) => path.startsWith(folder)).length;
  return here === paths.length ? "" : here ? "Also in the second folder" : "Only in the second folder";
}

export function SnapshotRow({ snapshot, all }: { snapshot: Snapshot; all: Schemas["SnapshotOverview"] }) {
  const { id, taken, reason, bytes, elsewhere, current } = snapshot;
  const verify = () =>
    act(
      async () => {
        const verdict = await result(api.POST("/v1/snapshots/verify", { body: { snapshot: id } }));
        if (!verdict.ok) throw new Error(verdict.problems[0]);
        return verdict;
      },
      ({ records }) => ({ message: "The snapshot is undamaged", detail: `Checked ${counted(records, "record")}.` }),
    );
  const remove = () =>
    ask({
      title: "Delete this snapshot?",
      text: `The snapshot of ${fullTime(taken)} goes from every folder that is connected. This cannot be undone.`,
      action: "Delete",
      danger: true,
      onSubmit: () => result(api.DELETE("/v1/snapshots/{ref}", at(id))),
    });
  const facts = [reasons[reason], elsewhere && "On another computer", size(bytes), placeOf(snapshot, all)];
  return (
    <Row title={fullTime(taken)} note={facts.filter(Boolean).join(" · ")}>
      {current && <Badge>Same as now</Badge>}
      <a className="button" href={href("snapshots", id)} aria-label={`Compare ${nameOf(snapshot)}`}>
        Compare
      </a>
      <Menu
        label={`More for ${nameOf(snapshot)}`}
        items={[
          {
            title: "Restore",
            icon: ArchiveRestore,
            run: () => openDialog(<ConfirmRestore snapshot={snapshot} />),
          },
          { title: "Verify", icon: ShieldCheck, run: verify },
          "-",
          { title: "Delete", icon: Trash2, danger: true, run: remove },
        ]}
      />
    </Row>
  );
}
