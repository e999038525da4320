import { Plus } from "lucide-react";
import { useState } from "react";
import { useGet } from "../api/read";
import { useCommands } from "../frame/commands";
import { openDialog } from "../frame/dialogs";
import { counted } from "../lib/format";
import { useProjects } from "../projects/queries";
import { Button } from "../ui/Button";
import { Select } from "../ui/Field";
import { FolderField } from "../ui/FolderField";
import { FormDialog } from "../ui/FormDialog";
import { Caution } from "../ui/Marks";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { ProjectRow, usePlaces } from "./ProjectRow";
import { RepositoriesRow } from "./RepositoriesRow";
import { excluded, type Placed, placeOf, placeProject, type Rule, useHomePaths, useRules } from "./rules";
import { describeRule, usePlaceProject, useRuleWarning } from "./usePlaceProject";

const openNewRule = () => openDialog(<NewRuleDialog />);

export function ProjectRules() {
  const rules = useRules();
  useCommands([{ title: "Add a project rule", icon: Plus, run: openNewRule }]);
  return (
    <Section
      title="Project rules"
      note="A rule moves a project, with its history, to one Block, and tools use that Block when they work there."
      actions={
        <Button icon={Plus} onClick={openNewRule}>
          Add a rule
        </Button>
      }
    >
      <div className="card">
        <RepositoriesRow />
      </div>
      <Loaded query={rules} what="your rules">
        {(rules) => <Projects rules={rules} />}
      </Loaded>
    </Section>
  );
}

/** The projects that have a rule, and those that could. By path, so that none moves when it gets one. */
function Projects({ rules }: { rules: Rule[] }) {
  const place = usePlaceProject();
  const { data } = useGet("/v1/inbox/projects");
  const waiting = new Map(Object.entries(data?.projects ?? {}));
  const stored = new Map(useProjects().data?.map((project) => [project.root, project]));
  const projects = [...new Set([...rules.map((rule) => rule.project), ...waiting.keys(), ...stored.keys()])].sort();
  const ruleOf = (project: string) => rules.find((rule) => rule.project === project);
  const noteOn = (project: string) => {
    const [inInbox, held] = [waiting.get(project), stored.get(project)];
    if (inInbox) return `${counted(inInbox, "conversation")} in the inbox`;
    return held && `${counted(held.conversations, "conversation")} in ${held.blocks.join(", ")}`;
  };
  return (
    <div className="card">
      {projects.map((project) => (
        <ProjectRow
          key={project}
          project={project}
          note={noteOn(project)}
          missing={ruleOf(project)?.missing}
          place={placeOf(ruleOf(project))}
          onChange={(to) => place(project, to)}
        />
      ))}
      {!projects.length && <p className="card-row soft">Projects appear here once a history has been read.</p>}
    </div>
  );
}

function NewRuleDialog() {
  const places = usePlaces();
  const { expand } = useHomePaths();
  const [folder, setFolder] = useState("");
  const [place, setPlace] = useState(places[0]?.[0] ?? excluded);
  const path = expand(folder.trim());
  const warning = useRuleWarning()(path, place);
  const tell = (set: Placed) => {
    const said = describeRule(path, place, set);
    const mistyped = "project" in set && set.missing && !set.waiting;
    return mistyped ? { ...said, detail: "There is no such folder on this computer, so check how it is spelt." } : said;
  };
  return (
    <FormDialog
      title="Add a project rule"
      action="Add"
      disabled={!folder.trim()}
      onSubmit={() => placeProject(path, place)}
      tell={tell}
    >
      <FolderField
        asks="Choose a project"
        placeholder="~/code/acme"
        hint="A repository, a folder inside one, or any other folder. The rule covers all that is under it, and the nearest rule wins."
        value={folder}
        onChange={setFolder}
      />
      <Select
        label="Goes to"
        hint={
          place === excluded
            ? "What is stored already stays until you erase it."
            : "What is stored of it moves there too, except what you placed yourself."
        }
        options={places}
        value={place}
        onChange={setPlace}
      />
      {warning && <Caution>{warning}</Caution>}
    </FormDialog>
  );
}
