import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useAct } from "../api/act";
import { api, result } from "../api/client";
import { useCommands } from "../frame/commands";
import { openDialog } from "../frame/dialogs";
import { movedCount, returnToInbox } from "../inbox/inbox";
import { counted } from "../lib/format";
import { chooseFolder, inWindow } from "../lib/native";
import { Button } from "../ui/Button";
import { Select, TextField } from "../ui/Field";
import { FormDialog } from "../ui/FormDialog";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { ProjectRow, usePlaces } from "./ProjectRow";
import { excluded, lastName, noRule, placeOf, placeProject, type Rule, useHomePaths, useRules } from "./rules";

/** Sets a project's rule, with an undo that also returns what the rule took out of the inbox. */
export function usePlaceProject() {
  const act = useAct();
  const rules = useRules().data;
  return (project: string, place: string) => {
    const before = placeOf(rules?.find((rule) => rule.project === project));
    const outcomes: Record<string, string> = { [noRule]: "has no rule now", [excluded]: "is kept out of Cairn" };
    return act(
      () => placeProject(project, place),
      (sorted) => ({
        message: `${lastName(project)} ${outcomes[place] ?? `goes to ${place}`}`,
        detail:
          sorted && movedCount(sorted)
            ? `Moved ${movedCount(sorted)} from the inbox.`
            : "What is stored already stays where it is.",
        undo: async () => {
          await placeProject(project, before);
          if (sorted) await returnToInbox(sorted);
        },
      }),
    );
  };
}

const openNewRule = () => openDialog((close) => <NewRuleDialog onClose={close} />);

export function ProjectRules() {
  const rules = useRules();
  useCommands([{ title: "Add a project rule", icon: Plus, run: openNewRule }]);
  return (
    <Section
      title="Project rules"
      note="A rule sends a project's conversations to one Block, and keeps the tools that work there inside it."
      actions={
        <Button icon={Plus} onClick={openNewRule}>
          Add a rule
        </Button>
      }
    >
      <Loaded query={rules} what="your rules">
        {(rules) => <Projects rules={rules} />}
      </Loaded>
    </Section>
  );
}

/** The projects that have a rule, and those in the inbox that could. By path, so that none moves when it gets one. */
function Projects({ rules }: { rules: Rule[] }) {
  const place = usePlaceProject();
  const { data } = useQuery({
    queryKey: ["inbox projects"],
    queryFn: ({ signal }) => result(api.GET("/v1/inbox/projects", { signal })),
  });
  const waiting = new Map(Object.entries(data?.projects ?? {}));
  const projects = [...new Set([...rules.map((rule) => rule.project), ...waiting.keys()])].sort();
  return (
    <div className="card">
      {projects.map((project) => (
        <ProjectRow
          key={project}
          project={project}
          note={waiting.has(project) ? `${counted(waiting.get(project) ?? 0, "conversation")} in the inbox` : undefined}
          place={placeOf(rules.find((rule) => rule.project === project))}
          onChange={(to) => place(project, to)}
        />
      ))}
      {!projects.length && <p className="card-row soft">Projects appear here once a history has been read.</p>}
    </div>
  );
}

function NewRuleDialog({ onClose }: { onClose: () => void }) {
  const places = usePlaces();
  const { expand } = useHomePaths();
  const [folder, setFolder] = useState("");
  const [place, setPlace] = useState(places[0]?.[0] ?? excluded);
  return (
    <FormDialog
      title="Add a project rule"
      action="Add"
      disabled={!folder.trim()}
      onSubmit={() => placeProject(expand(folder.trim()), place)}
      onClose={onClose}
    >
      <TextField
        label="Folder"
        placeholder="~/code/acme"
        hint="Any folder of a repository stands for all of it. Any other folder stands for everything under it."
        value={folder}
        onChange={setFolder}
      />
      {inWindow() && (
        <div>
          <Button onClick={async () => setFolder((await chooseFolder("Choose a project")) ?? folder)}>Choose…</Button>
        </div>
      )}
      <Select label="Goes to" options={places} value={place} onChange={setPlace} />
    </FormDialog>
  );
}
