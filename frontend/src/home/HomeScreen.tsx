import { Plus, Sprout } from "lucide-react";
import { useBlockList } from "../api/queries";
import { useGet } from "../api/read";
import { isInbox, useCurrentBlock } from "../blocks/block";
import { href } from "../frame/router";
import { addressOf, type Entry, iconOf } from "../items/item";
import { openNewMemory } from "../items/NewMemoryDialog";
import { useActorName } from "../items/useActorName";
import { LossWarning } from "../keys/LossWarning";
import { briefTime, counted } from "../lib/format";
import { keyCaps } from "../lib/shortcuts";
import { openPalette } from "../palette/Palette";
import { Button } from "../ui/Button";
import { Page, Section } from "../ui/Page";
import { Loaded, Placeholder } from "../ui/Placeholder";
import { Attention } from "./Attention";
import { GrowthChart, TypesChart } from "./Charts";
import { TidyOffer } from "./TidyOffer";
import { Curator, Tools } from "./Workers";
import "./home.css";

export function HomeScreen() {
  const overview = useGet("/v1/overview");
  const block = useCurrentBlock();
  const blocks = useBlockList();
  const add = () => block && openNewMemory(block);
  const messages = blocks.reduce((sum, block) => sum + block.messages, 0);
  const held = [
    counted(blocks.filter((block) => !isInbox(block)).length, "Block"),
    messages > 0 && counted(messages, "message"),
  ];

  return (
    <Page
      title="Home"
      layout="wide"
      actions={
        <Button variant="primary" icon={Plus} title={keyCaps("mod+n").join(" ")} onClick={add}>
          New memory
        </Button>
      }
    >
      <Loaded query={overview} what="your vault">
        {({ latest, growth, types }) => (
          <div className="home">
            <div>
              {latest.length > 0 && <GrowthChart points={growth} note={held.filter(Boolean).join(" · ")} />}
              <Attention />
              <TidyOffer />
              <LossWarning />
              {latest.length > 0 ? <Latest entries={latest} /> : <NothingYet messages={messages} onAdd={add} />}
            </div>
            <div>
              <Curator />
              <Tools />
              {latest.length > 0 && <TypesChart types={types} />}
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Latest({ entries }: { entries: Entry[] }) {
  const actorName = useActorName();

  return (
    <Section title="Learnt lately">
      <ul className="home-latest">
        {entries.map((entry) => {
          const Icon = iconOf(entry);
          return (
            <li key={entry.id}>
              <a href={addressOf(entry)}>
                <Icon />
                <span className="truncated" dir="auto">
                  {entry.text}
                </span>
                <span className="soft truncated">
                  {[entry.block, actorName(entry.actor), briefTime(entry.time)].join(" · ")}
                </span>
              </a>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

function NothingYet({ messages, onAdd }: { messages: number; onAdd: () => void }) {
  if (messages > 0) {
    return (
      <div className="card home-empty">
        <Placeholder icon={<Sprout />} title={`Your history is here: ${counted(messages, "message")}`}>
          <p>You can search it now. The facts and decisions that Cairn learns from it will be listed here.</p>
          <div className="inline">
            <Button onClick={openPalette}>Search it</Button>
            <Button onClick={onAdd}>Add a memory</Button>
          </div>
        </Placeholder>
      </div>
    );
  }
  return (
    <div className="card home-empty">
      <Placeholder icon={<Sprout />} title="Nothing remembered yet">
        <p>What your AI tools learn appears here as it happens. Bring in your past conversations for a head start.</p>
        <div className="inline">
          <a className="button" href={href("sources")}>
            Import a history
          </a>
          <Button onClick={onAdd}>Add a memory</Button>
        </div>
      </Placeholder>
    </div>
  );
}
