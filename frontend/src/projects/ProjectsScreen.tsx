import { FolderGit2 } from "lucide-react";
import { useCommands } from "../frame/commands";
import { href } from "../frame/router";
import { stepWithArrows } from "../lib/arrows";
import { bringIntoView } from "../lib/bringIntoView";
import { ago } from "../lib/format";
import { useKept } from "../lib/useKept";
import { Page } from "../ui/Page";
import { Loaded, Placeholder } from "../ui/Placeholder";
import { ProjectView } from "./ProjectView";
import { type Project, useProjects } from "./queries";
import "./projects.css";

export function ProjectsScreen() {
  return (
    <Page title="Projects" note="Where the work in each repository stands, and how it got there." layout="fill">
      <Loaded query={useProjects()} what="your projects">
        {(projects) => (projects[0] ? <Projects projects={projects} latest={projects[0]} /> : <NoProjects />)}
      </Loaded>
    </Page>
  );
}

function Projects({ projects, latest }: { projects: Project[]; latest: Project }) {
  // A label is a path, which may not go into the address.
  const [label, choose] = useKept("project", latest.label);
  const current = projects.find((project) => project.label === label) ?? latest;
  const step = (by: number) => () => choose((projects[projects.indexOf(current) + by] ?? current).label);
  useCommands([
    { title: "Previous project", section: "Projects", keys: "[", keysOnly: true, run: step(-1) },
    { title: "Next project", section: "Projects", keys: "]", keysOnly: true, run: step(1) },
    ...projects.map(({ name, label }) => ({
      title: name,
      icon: FolderGit2,
      section: "Projects",
      run: () => choose(label),
    })),
  ]);
  return (
    <div className="projects">
      <nav aria-label="Projects" onKeyDown={stepWithArrows}>
        {projects.map((project) => (
          <button
            key={project.label}
            ref={project === current ? bringIntoView : undefined}
            type="button"
            aria-current={project === current || undefined}
            data-stop
            onClick={() => choose(project.label)}
          >
            <bdi className="truncated">{project.name}</bdi>
            <span className="soft truncated">{ago(project.last_time)}</span>
          </button>
        ))}
      </nav>
      <ProjectView key={current.label} project={current} />
    </div>
  );
}

function NoProjects() {
  return (
    <Placeholder icon={<FolderGit2 />} title="No projects yet">
      <p>A repository appears here once Cairn has read a conversation that took place in it.</p>
      <a className="button" href={href("sources")}>
        Follow a history
      </a>
    </Placeholder>
  );
}
