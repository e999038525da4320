import { useQueries } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { useState } from "react";
import { useBlockList } from "../api/queries";
import { getting, keepLastAnswer, useAsk } from "../api/read";
import { isInbox } from "../blocks/block";
import { Highlighted, patternOf } from "../items/Highlighted";
import { glanceAt, iconOf, placesOf, speakerOf } from "../items/item";
import { counted, fullDate } from "../lib/format";
import { inWindow } from "../lib/native";
import { Handoff } from "../projects/Handoff";
import { useHandoff } from "../projects/queries";
import { StartAtLogin } from "../settings/SettingsScreen";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Caution } from "../ui/Marks";
import { Loaded } from "../ui/Placeholder";
import { Step } from "./Step";
import { useReading } from "./useReading";

const firstQuestion = "Where did I leave off?";
const answersShown = 4;
const topicsShown = 3;

/** The titles of the latest conversations, as things to ask about. */
function useTopics() {
  const blocks = useBlockList().filter((block) => block.conversations > 0);
  const lists = useQueries({ queries: blocks.map(({ id }) => getting("/v1/conversations", { query: { block: id } })) });
  const latest = lists
    .flatMap((list) => list.data?.conversations.slice(0, topicsShown) ?? [])
    .sort((a, b) => Date.parse(b.last_time ?? "0") - Date.parse(a.last_time ?? "0"));
  return [...new Set(latest.map(({ title, opening }) => title || opening))].filter(Boolean).slice(0, topicsShown);
}

export function AskStep() {
  const [typed, setTyped] = useState("");
  const query = typed.trim();
  const blocks = useBlockList();
  const messages = blocks.reduce((sum, block) => sum + block.messages, 0);
  const memories = blocks.reduce((sum, block) => sum + block.memories, 0);
  const waiting = blocks.find(isInbox)?.conversations ?? 0;
  const topics = useTopics();
  const { reading, problems } = useReading();
  // Until all is read, the last work that is known may not be the last.
  const handoff = useHandoff("", !reading).data;
  const asksFirst = firstQuestion.toLowerCase().startsWith(query.toLowerCase());
  const answer = asksFirst && !reading && handoff;
  const held = [messages && counted(messages, "message"), memories && counted(memories, "memory", "memories")].filter(
    Boolean,
  );
  return (
    <Step
      title="Ask your history something"
      lead={
        held.length
          ? `Cairn has ${held.join(" and ")} so far. Your tools search them the same way.`
          : reading
            ? "Cairn is reading your history."
            : "There is nothing to search yet. Tell a connected tool to remember something, and it will be found here."
      }
      action="Open Cairn"
    >
      <div className="welcome-ask">
        <Search />
        <TextField
          inline
          type="search"
          label="Your question"
          placeholder={handoff ? firstQuestion : "What did we decide about…"}
          value={typed}
          onChange={setTyped}
        />
      </div>
      {reading && (
        <p className="inline soft" role="status">
          <span className="spinner import-spinner" />
          Reading your history. You need not wait: it goes on in the background.
        </p>
      )}
      {problems.map((problem) => (
        <Caution key={problem}>{problem}</Caution>
      ))}
      {answer && <Handoff title={`Where you left off in ${answer.project}`} handoff={answer} />}
      {query && !answer ? (
        <Answers query={query} />
      ) : (
        <div className="inline wrap">
          {topics.map((topic) => (
            <Button key={topic} size="small" className="welcome-topic" onClick={() => setTyped(topic)}>
              <bdi className="truncated">{topic}</bdi>
            </Button>
          ))}
        </div>
      )}
      {waiting > 0 && (
        <p className="soft">
          {counted(waiting, "conversation waits", "conversations wait")} in the inbox. Your tools get them once they are
          in a Block.
        </p>
      )}
      {inWindow() && (
        <div className="card">
          <StartAtLogin />
        </div>
      )}
    </Step>
  );
}

function Answers({ query }: { query: string }) {
  const answers = useAsk("/v1/recall", { query, limit: answersShown, skip_core: true, typing: true }, keepLastAnswer);
  // A question is mostly small words, and marking those would only distract.
  const pattern = patternOf(query.replaceAll(/\b\w{1,3}\b/g, ""));
  return (
    <Loaded query={answers} what="the answer">
      {({ results }) =>
        results.length ? (
          <ol className="card" aria-label="Answers">
            {results.map((found) => {
              const Icon = iconOf(found);
              const who = found.work ? "Work" : found.kind === "message" ? speakerOf(found) : "Memory";
              return (
                <li key={found.id} className="card-row welcome-answer">
                  <Icon />
                  <div className="card-row-text">
                    <p className="welcome-excerpt selectable" dir="auto">
                      <Highlighted text={glanceAt(found, pattern)} pattern={pattern} />
                    </p>
                    <p className="soft">{[who, ...placesOf(found), fullDate(found.time)].join(" · ")}</p>
                  </div>
                </li>
              );
            })}
          </ol>
        ) : (
          <p className="soft" role="status">
            Nothing matches yet. Try words that you would have used.
          </p>
        )
      }
    </Loaded>
  );
}
