import { ChevronDown, FolderGit2, Inbox } from "lucide-react";
import type { FoundProject } from "../api/desktop";
import { useFoundProjects, useHistories, useKnownTools } from "../api/machine";
import { useSettings } from "../api/settings";
import { counted } from "../lib/format";
import { FileDrop } from "../sources/FileDrop";
import { HistoryRow, noHistories, setFollowing, useFollowed } from "../sources/Histories";
import { ProjectRow, usePlaces } from "../sources/ProjectRow";
import { keepRepositories, useRepositoriesBlock, useRepositoriesPlaces } from "../sources/repositories";
import { lastName, noRule, placeOf, placeProject, useRules } from "../sources/rules";
import { Select } from "../ui/Field";
import { Menu } from "../ui/Menu";
import { Row, Section } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { useChoices } from "./choices";
import { Step } from "./Step";

export function HistoryStep() {
  const found = useHistories();
  const histories = found.data?.histories ?? [];
  const followed = useFollowed().data ?? [];
  const survey = useFoundProjects();
  const projects = survey.data?.projects ?? [];
  const rules = useRules().data;
  const places = usePlaces();
  const [choices, choose] = useChoices();
  const { following = {}, places: chosen = {} } = choices;
  const isFollowed = (id: string) => followed.some((source) => source.id === id);
  // When the set-up is run again, a history that is not followed was left out on purpose.
  const again = useSettings().data?.["first-run"] === "done" && followed.length > 0;
  const wanted = (id: string) => following[id] ?? (!again || isFollowed(id));
  const tools = useKnownTools().data?.tools;
  const kept = useRepositoriesBlock();
  const repositories = choices.repositories ?? kept;

  const ruleFor = (project: string) => placeOf(rules?.find((rule) => rule.project === project));
  const namesake = (project: string) =>
    places.find(([block]) => block !== kept && block.toLowerCase() === lastName(project).toLowerCase());
  const placeFor = (project: string) => chosen[project] ?? (ruleFor(project) || namesake(project)?.[0] || noRule);
  const placeAll = (all: FoundProject[], place: string) =>
    choose({ places: { ...chosen, ...Object.fromEntries(all.map(({ project }) => [project, place])) } });
  const reading = histories.some(({ id }) => wanted(id));

  // Places first, so that nothing of an excluded project is ever stored.
  const apply = async () => {
    for (const { project } of reading ? projects : []) {
      if (placeFor(project) !== ruleFor(project)) await placeProject(project, placeFor(project));
    }
    if (reading && repositories !== kept) await keepRepositories(repositories, tools);
    for (const source of histories) {
      if (wanted(source.id) !== isFollowed(source.id)) await setFollowing(source, wanted(source.id));
    }
  };

  const unplaced = projects.filter(({ project }) => placeFor(project) === noRule);
  const placeTheRest = unplaced.length > 1 && (
    <Menu
      label="Send the rest to"
      size="small"
      items={places.map(([place, title]) => ({ title, run: () => placeAll(unplaced, place) }))}
    >
      Send the rest to <ChevronDown />
    </Menu>
  );
  return (
    <Step
      title="Start from what you have already said"
      lead="Cairn reads these histories on this computer, removes the secrets that it finds, and keeps up as they grow."
      action={reading ? "Read my history" : "Continue"}
      disabled={found.isPending || (reading && survey.isPending)}
      onContinue={apply}
    >
      <Loaded query={found} what="your histories">
        {() => (
          <div className="card">
            {histories.map((source) => (
              <HistoryRow
                key={source.id}
                source={source}
                following={wanted(source.id)}
                onChange={(on) => choose({ following: { ...following, [source.id]: on } })}
              />
            ))}
            {!histories.length && <p className="card-row soft">{noHistories}</p>}
          </div>
        )}
      </Loaded>
      {reading && (
        <Defaults
          block={repositories}
          changed={repositories !== kept}
          onChange={(block) => choose({ repositories: block })}
        />
      )}
      {reading && (!survey.data || projects.length > 0) && (
        <Section
          title="Your projects"
          note="Give one a Block of its own, or keep it out of Cairn."
          actions={placeTheRest}
        >
          <Loaded query={survey} what="your projects">
            {({ partial }) => (
              <div className="card">
                {projects.map((found) => (
                  <ProjectRow
                    key={found.project}
                    project={found.project}
                    note={counted(found.conversations, "conversation")}
                    otherwise={(found.repository && repositories) || "Inbox"}
                    place={placeFor(found.project)}
                    onChange={(place) => placeAll([found], place)}
                  />
                ))}
                {partial && (
                  <p className="card-row soft">These are the latest. You can give older ones a rule under Sources.</p>
                )}
              </div>
            )}
          </Loaded>
        </Section>
      )}
      <FileDrop />
    </Step>
  );
}

interface DefaultsProps {
  block: string;
  changed: boolean;
  onChange: (block: string) => void;
}

/** Where a conversation goes that no rule places. */
function Defaults({ block, changed, onChange }: DefaultsProps) {
  const granted = changed
    ? `Your connected coding tools get access to all of ${block}.`
    : "A tool gets the project that it is working in.";
  return (
    <Section title="Where it goes">
      <div className="card">
        <Row
          icon={<FolderGit2 />}
          title="Work in repositories"
          note={block ? granted : "No tool gets it until you sort it."}
        >
          <Select
            inline
            label="Block for repositories"
            options={useRepositoriesPlaces()}
            value={block}
            onChange={onChange}
          />
        </Row>
        <Row icon={<Inbox />} title="Other chats" note="They wait in the inbox, which no tool reads." />
      </div>
    </Section>
  );
}
