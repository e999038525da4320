import { useState } from "react";
import { api, result, type Schemas } from "../api/client";
import { useSettings } from "../api/settings";
import { ask } from "../frame/ask";
import { openDialog } from "../frame/dialogs";
import { fullTime } from "../lib/format";
import { SelectRow } from "../settings/rows";
import { Button } from "../ui/Button";
import { FolderField } from "../ui/FolderField";
import { FormDialog } from "../ui/FormDialog";
import { Badge } from "../ui/Marks";
import { Row, Section } from "../ui/Page";

type Overview = Schemas["SnapshotOverview"];

const setFolder = (folder: string) => result(api.PUT("/v1/snapshots/folder", { body: { folder } }));

const surplusGoes = "The scheduled snapshots beyond that are deleted, and Undo cannot bring them back.";

const askToTurnOff = () =>
  ask({
    title: "Stop copying snapshots?",
    text: "New snapshots will be on this disk only. The copies that the second folder has stay there.",
    action: "Stop copying",
    onSubmit: () => setFolder("off"),
  });

function nextNote({ next }: Overview, every?: string) {
  if (every === "off") return "Only when you take one, and before a restore.";
  if (!next) return "Nothing has changed since the last one.";
  return Date.parse(next) < Date.now() ? "The next is due within minutes." : `The next is due ${fullTime(next)}.`;
}

export function Schedule({ all }: { all: Overview }) {
  const settings = useSettings().data;
  return (
    <Section title="Schedule">
      <div className="card">
        <SelectRow
          name="snapshot-every"
          title="Take one automatically"
          note={nextNote(all, settings?.["snapshot-every"])}
          options={{ "1h": "Every hour", "6h": "Every 6 hours", "1d": "Every day", "1w": "Every week", off: "Never" }}
        />
        <SelectRow
          name="snapshot-keep"
          title="Keep the newest"
          ifLowered={surplusGoes}
          options={["3", "7", "14", "30"].map((n): [string, string] => [n, n])}
        />
        <SelectRow
          name="snapshot-weeks"
          title="Then one a week for"
          ifLowered={surplusGoes}
          options={[["0", "No weeks"], ...["4", "12", "52"].map((n): [string, string] => [n, `${n} weeks`])]}
        />
        <SecondFolder all={all} chosen={settings?.["snapshot-folder"]} />
      </div>
    </Section>
  );
}

function SecondFolder({ all, chosen }: { all: Overview; chosen?: string }) {
  const connected = !all.unreached.some(({ path }) => path === all.second_folder);
  const copied = all.snapshots.length > 0 && all.problems.length === 0;
  return (
    <Row
      title="Second folder"
      note={
        <span className="snapshots-path selectable">
          {chosen || "Keep a copy of each on another disk, or in a synced folder, in case this disk is lost."}
        </span>
      }
    >
      {!connected && <Badge tone="warning">Not connected</Badge>}
      {chosen && connected && copied && !all.off_disk && <Badge tone="warning">On this disk</Badge>}
      {chosen && (
        <Button variant="quiet" onClick={askToTurnOff}>
          Turn off
        </Button>
      )}
      <Button onClick={() => openDialog(<ChooseFolder chosen={chosen} />)}>{chosen ? "Change" : "Choose"}</Button>
    </Row>
  );
}

function ChooseFolder({ chosen = "" }: { chosen?: string }) {
  const [folder, type] = useState(chosen);
  return (
    <FormDialog
      title="Second folder"
      action="Copy snapshots there"
      disabled={!folder.trim()}
      onSubmit={() => setFolder(folder)}
    >
      <FolderField
        asks="A second folder for snapshots"
        hint="Its full path. Whoever has the folder can read nothing without your recovery key."
        value={folder}
        onChange={type}
      />
    </FormDialog>
  );
}
