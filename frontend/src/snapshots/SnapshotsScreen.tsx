import { Camera, FileInput } from "lucide-react";
import { useState } from "react";
import { act } from "../api/act";
import { api, result } from "../api/client";
import { useCommands } from "../frame/commands";
import { openDialog } from "../frame/dialogs";
import { Button } from "../ui/Button";
import { Caution } from "../ui/Marks";
import { Page, Row, Section } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { Comparison } from "./Comparison";
import { useSnapshots } from "./queries";
import { RestoreFromFile } from "./Restore";
import { Schedule } from "./Schedule";
import { SnapshotRow } from "./SnapshotRow";
import { VaultCheck } from "./VaultCheck";
import "./snapshots.css";

export function SnapshotsScreen({ id }: { id: string }) {
  return id ? <Comparison from={id} /> : <Overview />;
}

function Overview() {
  const query = useSnapshots();
  const [taking, setTaking] = useState(false);
  const take = async () => {
    if (taking) return;
    setTaking(true);
    await act(
      () => result(api.POST("/v1/snapshots", { body: {} })),
      ({ problems }) => ({ message: "Took a snapshot", detail: problems[0] }),
    );
    setTaking(false);
  };
  useCommands([{ title: "Take a snapshot", icon: Camera, run: take }]);
  return (
    <Page title="Snapshots">
      <Loaded query={query} what="your snapshots">
        {(all) => {
          const unsaid = all.unreached.filter(({ reason }) => !all.problems.some((said) => said.includes(reason)));
          return (
            <>
              {[...all.problems, ...unsaid.map(({ reason }) => reason)].map((problem) => (
                <Caution key={problem}>
                  <p className="snapshots-path selectable">{problem}</p>
                </Caution>
              ))}
              <Section
                title="Your snapshots"
                actions={
                  <Button variant="primary" icon={Camera} disabled={taking} onClick={take}>
                    {taking ? "Taking…" : "Take a snapshot"}
                  </Button>
                }
                note="Each is an encrypted backup of the whole vault. Those that you take stay until you delete them."
              >
                <div className="card">
                  {all.snapshots.map((snapshot) => (
                    <SnapshotRow key={snapshot.id} snapshot={snapshot} all={all} />
                  ))}
                  {all.snapshots.length === 0 && (
                    <Row title="No snapshot yet" note="Take one now, or wait for the schedule." />
                  )}
                </div>
              </Section>
              <Schedule all={all} />
              <div className="card">
                <VaultCheck />
                <Row
                  title="Moving from another computer?"
                  note="A snapshot and your recovery key are all that you need."
                >
                  <Button icon={FileInput} onClick={() => openDialog(<RestoreFromFile />)}>
                    Restore from a backup
                  </Button>
                </Row>
              </div>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
