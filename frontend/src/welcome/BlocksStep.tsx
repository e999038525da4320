import { Box, Briefcase, FolderGit2, GraduationCap, HeartPulse, House, Plus, UserRound } from "lucide-react";
import { api, result } from "../api/client";
import { useKnownTools } from "../api/machine";
import { updateBlock } from "../blocks/block";
import { NewBlockDialog } from "../blocks/NewBlockDialog";
import { useOpenBlocks } from "../clients/clients";
import { openDialog } from "../frame/dialogs";
import { codeBlock, keepRepositories, useRepositoriesBlock } from "../sources/repositories";
import { Button } from "../ui/Button";
import { Switch } from "../ui/Field";
import { Badge } from "../ui/Marks";
import { Row } from "../ui/Page";
import { useChoices } from "./choices";
import { Step } from "./Step";

/** The inbox's suggestions go by the words of a description, so each names what such conversations mention. */
export const starters = [
  { name: "personal", icon: House, description: "Home, family, friends, travel and money" },
  { name: "work", icon: Briefcase, description: "Colleagues, meetings, deadlines, deploys and customers" },
  {
    name: "about me",
    icon: UserRound,
    description: "Who I am, and how I like answers written",
    note: "Who you are and how you like answers. Used in every project",
    everywhere: true,
  },
  {
    name: "health",
    icon: HeartPulse,
    description: "Doctors, symptoms, medication, sleep and exercise",
    sensitive: true,
  },
  { name: "learning", icon: GraduationCap, description: "Courses, books, exams and languages" },
];

export function BlocksStep() {
  const blocks = useOpenBlocks();
  const named = (name: string) => blocks.find((block) => block.name.toLowerCase() === name);
  const [choices, choose] = useChoices();
  const { starters: chosen = blocks.length === 1 ? ["work", "about me"] : [], keepsCode = blocks.length === 1 } =
    choices;
  const tools = useKnownTools().data?.tools;
  const repositories = useRepositoriesBlock();
  const offersCode = !repositories || repositories.toLowerCase() === codeBlock;
  const listed = [...starters.map(({ name }) => name), offersCode && codeBlock];
  const own = blocks.filter((block) => !listed.includes(block.name.toLowerCase()));

  const create = async () => {
    for (const { name, description, everywhere } of starters) {
      const block =
        named(name) ?? (chosen.includes(name) && (await result(api.POST("/v1/blocks", { body: { name } }))));
      if (!block || block.description || block.memories || block.messages) continue;
      await updateBlock(block, { description, everywhere });
    }
    if (keepsCode && !repositories) await keepRepositories(codeBlock, tools);
  };
  return (
    <Step
      title="Choose your Blocks"
      lead="A Block is one part of your life. Nothing crosses from one to another unless you move it."
      onContinue={create}
    >
      <div className="card">
        {offersCode && (
          <Row
            icon={<FolderGit2 />}
            title={codeBlock}
            note="What was said and done in your repositories, for your coding tools"
          >
            {repositories ? (
              <Badge>Ready</Badge>
            ) : (
              <Switch label={codeBlock} checked={keepsCode} onChange={(on) => choose({ keepsCode: on })} />
            )}
          </Row>
        )}
        {starters.map(({ name, icon: Icon, description, note }) => (
          <Row key={name} icon={<Icon />} title={name} note={note ?? description}>
            {named(name) ? (
              <Badge>Ready</Badge>
            ) : (
              <Switch
                label={name}
                checked={chosen.includes(name)}
                onChange={(on) =>
                  choose({ starters: on ? [...chosen, name] : chosen.filter((other) => other !== name) })
                }
              />
            )}
          </Row>
        ))}
        {own.map(({ id, name, description }) => (
          <Row key={id} icon={<Box />} title={name} note={description}>
            <Badge>Ready</Badge>
          </Row>
        ))}
      </div>
      <div className="inline">
        <Button icon={Plus} onClick={() => openDialog(<NewBlockDialog />)}>
          Add your own
        </Button>
        <p className="soft">One for each customer keeps their work apart.</p>
      </div>
    </Step>
  );
}
