import { useQuery } from "@tanstack/react-query";
import { Box, KeyRound } from "lucide-react";
import { act } from "../api/act";
import { useBlockList, useStatus } from "../api/queries";
import { reading } from "../api/read";
import { changeSetting, useSettings } from "../api/settings";
import { href, useRoute } from "../frame/router";
import { inWindow, setStartAtLogin, startsAtLogin } from "../lib/native";
import { openStatus } from "../service/StatusDialog";
import { Button } from "../ui/Button";
import { Choice } from "../ui/Choice";
import { Switch } from "../ui/Field";
import { Badge } from "../ui/Marks";
import { Page, Row, Section } from "../ui/Page";
import { Loaded } from "../ui/Placeholder";
import { themes } from "./Appearance";
import { CuratorSettings, EndpointSettings } from "./CuratorSettings";
import { ModelSettings } from "./ModelSettings";
import { PortSettings } from "./PortSettings";
import { ChoiceRow, PauseCapture, TextRow } from "./rows";
import "./settings.css";

const tabs = [
  { id: "general", title: "General", parts: [General, Recall] },
  { id: "models", title: "Models", parts: [ModelSettings] },
  { id: "curator", title: "Curator", parts: [CuratorSettings, EndpointSettings] },
  { id: "ports", title: "Ports", parts: [PortSettings] },
  { id: "privacy", title: "Privacy", parts: [Redaction, Capture] },
];

export function SettingsScreen() {
  const wanted = useRoute().params.get("tab");
  const tab = tabs.find(({ id }) => id === wanted) ?? tabs[0];
  const links = tabs.map(({ id, title }) => ({
    title,
    to: href("settings", "", { tab: id }),
    current: id === tab?.id,
  }));
  return (
    <Page title="Settings" tabs={links}>
      <Loaded query={useSettings()} what="your settings">
        {() => tab?.parts.map((Part, i) => <Part key={i} />)}
      </Loaded>
    </Page>
  );
}

export function StartAtLogin() {
  const { data: on = false } = useQuery(reading("start at login", [], startsAtLogin));
  const title = "Start at login";
  return (
    <Row
      title={title}
      note={inWindow() ? "Cairn waits in the tray." : "This is set in the desktop app, not in a browser."}
    >
      <Switch label={title} checked={on} disabled={!inWindow()} onChange={(to) => act(() => setStartAtLogin(to))} />
    </Row>
  );
}

function General() {
  const status = useStatus().data;
  return (
    <Section title="This app">
      <div className="card">
        <ChoiceRow
          name="appearance"
          title="Appearance"
          options={themes.map(({ value, label }): [string, string] => [value, label])}
        />
        <StartAtLogin />
        <Row title="Guided set-up" note="Blocks, models, tools and histories, step by step.">
          <a className="button" href={href("welcome")}>
            Run again
          </a>
        </Row>
        <Row title={`Cairn ${status?.version ?? ""}`} note={<span className="selectable">{status?.home}</span>}>
          <Button onClick={openStatus}>Show status</Button>
        </Row>
      </div>
    </Section>
  );
}

function Recall() {
  return (
    <Section
      title="Recall"
      note="How much Cairn may send to a tool, in tokens. A token is about three quarters of a word."
    >
      <div className="card">
        <TextRow name="budget" title="For each recall" note="Unless the tool asks for more or less." numeric />
        <TextRow
          name="hook-budget"
          title="For each prompt"
          note="What Cairn adds to your prompts by itself, in tools that allow it."
          numeric
        />
      </div>
    </Section>
  );
}

function Redaction() {
  return (
    <>
      <Section title="Removed before saving" note="Cairn looks for known patterns, so it can miss things.">
        <div className="card">
          <Row icon={<KeyRound />} title="Secrets" note="Passwords, keys and tokens, and anything in <private> tags.">
            <Badge tone="accent">Always removed</Badge>
          </Row>
        </div>
      </Section>
      <Section
        title="Personal data"
        note="Emails, phone numbers, addresses, cards and national ids. A change applies to what is stored from now on."
      >
        <div className="card">
          {useBlockList().map(({ id, name, personal_data }) => (
            <Row key={id} icon={<Box />} title={name}>
              <Choice
                label={`Personal data in ${name}`}
                options={{ keep: "Keep", redact: "Remove", refuse: "Refuse the text" }}
                value={personal_data}
                onChange={(value) => changeSetting(`Personal data in ${name}`, "personal-data", value, id)}
              />
            </Row>
          ))}
        </div>
      </Section>
    </>
  );
}

function Capture() {
  return (
    <Section title="Capture">
      <PauseCapture />
    </Section>
  );
}
