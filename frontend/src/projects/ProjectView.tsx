import { useRef } from "react";
import { useCommands } from "../frame/commands";
import { enterList, step, stepWithArrows } from "../lib/arrows";
import { counted } from "../lib/format";
import { useKept } from "../lib/useKept";
import { useSettled } from "../lib/useSettled";
import { SearchField } from "../list/SearchField";
import { useHomePaths } from "../sources/rules";
import { Badge } from "../ui/Marks";
import { Loaded } from "../ui/Placeholder";
import { EpisodesByDay, FoundEpisodes } from "./Episodes";
import { Handoff } from "./Handoff";
import { type Project, useHandoff } from "./queries";

const typingPauseMs = 120;

export function ProjectView({ project }: { project: Project }) {
  const [typed, setTyped] = useKept(`episode search ${project.label}`, "");
  const search = useSettled(typed.trim(), typingPauseMs);
  const scroller = useRef<HTMLElement>(null);

  useCommands([
    { title: "Next request", section: "Projects", keys: "j", keysOnly: true, run: () => step(scroller.current, 1) },
    {
      title: "Previous request",
      section: "Projects",
      keys: "k",
      keysOnly: true,
      run: () => step(scroller.current, -1),
    },
  ]);

  return (
    <div className="project">
      <div className="bar">
        <SearchField
          label={`Search the work in ${project.name}`}
          value={typed}
          onChange={setTyped}
          onKeyDown={enterList}
        />
      </div>
      <section
        key={String(!search)}
        ref={scroller}
        className="page-scroll"
        aria-label={project.name}
        tabIndex={0}
        onKeyDown={stepWithArrows}
      >
        <div className="project-column">
          {search ? <FoundEpisodes project={project.label} search={search} /> : <Overview project={project} />}
        </div>
      </section>
    </div>
  );
}

/** The episodes wait for the handoff, which would otherwise push them down when it came. */
function Overview({ project }: { project: Project }) {
  const { shorten } = useHomePaths();
  const held = `${counted(project.conversations, "conversation")} in ${project.blocks.join(", ")}`;
  return (
    <>
      <header>
        <div className="inline">
          <h2 className="project-name truncated">{project.name}</h2>
          {project.missing && <Badge>Not on this computer</Badge>}
        </div>
        <p className="soft selectable">{[shorten(project.root), project.remote, held].filter(Boolean).join(" · ")}</p>
      </header>
      <Loaded query={useHandoff(project.label)} what="this project">
        {(handoff) => (
          <>
            {handoff && <Handoff title="Where it stands" handoff={handoff} linked />}
            <EpisodesByDay project={project.label} />
          </>
        )}
      </Loaded>
    </>
  );
}
