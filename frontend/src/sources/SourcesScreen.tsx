import { useStatus } from "../api/queries";
import { Badge } from "../ui/Marks";
import { Page } from "../ui/Page";
import { FileDrop } from "./FileDrop";
import { Histories } from "./Histories";
import { PastIngests } from "./PastIngests";
import { ProjectRules } from "./ProjectRules";

export function SourcesScreen() {
  const paused = useStatus().data?.capture_paused;
  return (
    <Page title="Sources" note={paused && <Badge tone="warning">Capture is paused</Badge>}>
      <FileDrop sortable />
      <Histories />
      <ProjectRules />
      <PastIngests />
    </Page>
  );
}
