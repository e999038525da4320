import { act } from "../api/act";
import type { Schemas } from "../api/client";
import { useStatus } from "../api/queries";
import { changeSetting, useSettings } from "../api/settings";
import { useOpenBlocks } from "../clients/clients";
import { counted } from "../lib/format";
import { Button } from "../ui/Button";
import { Switch } from "../ui/Field";
import { Caution } from "../ui/Marks";
import { Row, Section } from "../ui/Page";
import { retryCurator, troubleOf, whoCurates } from "./curator";
import { ChoiceRow, SelectRow, SwitchRow, TextRow } from "./rows";

function describe(curator: Schemas["CuratorStatus"], blocks: number, chosen?: string) {
  const { state, messages, memories, problem } = curator;
  if (state === "off" && chosen !== "off") return "Off, because the service was started with CAIRN_CURATOR=off.";
  if (state === "off") return "Off: conversations are kept and searched, but no memories are made from them.";
  const left = counted(messages + memories, "item");
  const doing = {
    idle: "Up to date",
    working: `${problem ? "Held up" : "Working"}, with ${left} to go`,
    paused: `Paused, with ${left} waiting`,
    "on-battery": `Waiting for mains power, with ${left} to go`,
  };
  return `${doing[state]}. It uses ${whoCurates(curator, blocks)}.`;
}

export function CuratorSettings() {
  const curator = useStatus().data?.curator;
  const chosen = useSettings().data?.curator;
  const blocks = useOpenBlocks().length;
  const trouble = curator && troubleOf(curator);
  const tryAgain = <Button onClick={() => act(retryCurator)}>Try again</Button>;
  return (
    <Section
      title="Curator"
      note="It turns conversations into memories, and keeps those up to date. It never deletes one."
    >
      {trouble && (
        <Caution>
          <div className="inline">
            <p className="grow">{trouble}</p>
            {!curator.failed && tryAgain}
          </div>
        </Caution>
      )}
      <div className="card">
        <ChoiceRow
          name="curator"
          title="Who curates"
          note={curator && describe(curator, blocks, chosen)}
          options={{ auto: "Model if installed", rules: "Built-in rules", off: "Off" }}
        />
        {curator && curator.failed > 0 && (
          <Row title={`${counted(curator.failed, "job")} failed`} note="What they were to read is still stored.">
            {tryAgain}
          </Row>
        )}
        <SwitchRow name="curator-paused" title="Pause the curator" />
        <SwitchRow name="curator-on-battery" title="Let a model work on battery power" />
        <SelectRow
          name="curator-days"
          title="How far back a model reads"
          note="The rules read what is older."
          options={[
            ["30", "30 days"],
            ["90", "90 days"],
            ["365", "A year"],
            ["0", "Everything"],
          ]}
        />
        <SelectRow
          name="duplicates"
          title="When something is remembered twice"
          options={{
            merge: "Merge, even if reworded",
            existing: "Keep the first",
            skip: "Skip it",
            error: "Refuse it",
          }}
        />
      </div>
    </Section>
  );
}

function describeSelfTest(outcome: string) {
  return outcome === "passed" ? "Passed." : `It ${outcome.replace(":", " at")}. Rules do that work instead.`;
}

export function EndpointSettings() {
  const address = useSettings().data?.["endpoint-url"];
  const selfTest = useStatus().data?.curator.endpoint?.self_test;
  const blocks = useOpenBlocks().filter((block) => address || block.endpoint);
  return (
    <Section
      title="Your own model server"
      note="An OpenAI-compatible server, such as Ollama, can curate the Blocks that you choose."
    >
      <div className="card">
        <TextRow name="endpoint-url" title="Address" placeholder="http://localhost:11434/v1" />
        {address && <TextRow name="endpoint-model" title="Model to ask for" />}
        {address && (
          <TextRow
            name="endpoint-key"
            title="API key"
            note="Kept in the vault, and never shown. A new address needs it again."
            secret
          />
        )}
        {selfTest && <Row title="Self-test" note={describeSelfTest(selfTest)} />}
        {blocks.map(({ id, name, endpoint }) => (
          <Row
            key={id}
            title={`Use it for ${name}`}
            note={endpoint && "Its conversations and memories are sent there."}
          >
            <Switch
              label={`Use it for ${name}`}
              checked={endpoint}
              onChange={(on) => changeSetting(`Use it for ${name}`, "endpoint", on, id)}
            />
          </Row>
        ))}
      </div>
    </Section>
  );
}
