import type { Schemas } from "../api/client";
import { patternOf } from "../items/Highlighted";
import { addressOf, glanceAt, labelOf, placesOf, speakerOf } from "../items/item";
import { stepWithArrows } from "../lib/arrows";
import { briefTime, capitalised, count } from "../lib/format";
import { Badge } from "../ui/Marks";

type Result = Schemas["Result"];

/** A signal's name on screen, and what it means. */
const signals: Record<string, [string, string]> = {
  words: ["Words", "It has words of the question"],
  meaning: ["Meaning", "It is near the question in meaning"],
  neighbours: ["Neighbours", "The messages around it match"],
  speaker: ["Speaker", "It was said by whoever the question is about"],
  dates: ["Date", "It is from the time that the question names"],
  changes: ["Change", "It is later than a good match, and tells of a change"],
  length: ["Length", "It is not too short to tell anything"],
  expansion: ["Names", "It shares a rare name with the best matches"],
  graph: ["Links", "It is linked to a match, or to a person or thing in the question"],
  standing: ["Importance", "Its pin, importance, confidence, use and age"],
  diversity: ["Repetition", "It repeats something that ranks higher"],
  reranker: ["Second look", "The judgement of the model for thorough search"],
};

const longText = 300;
const leadingSignals = 3;

const worded = ({ name, share }: Schemas["Share"]) =>
  `${signals[name]?.[0] ?? capitalised(name)} ${share < 0 ? "−" : ""}${Math.round(100 * Math.abs(share))}%`;

export function Ranking({ query, found }: { query: string; found: Schemas["Recalled"] }) {
  const { results } = found;
  const sent = results.filter((result) => result.in_context).length;
  const best = Math.max(...results.map((result) => result.score));
  return (
    <div className="preview-pane">
      <div className="preview-pane-head">
        <h2 className="grow">Ranking</h2>
        <span className="soft numeric" role="status">
          {results.length > 0 && `${count(sent)} of ${count(results.length)} sent`}
        </span>
      </div>
      <section className="preview-scroll" aria-label="Ranking" onKeyDown={stepWithArrows}>
        {results.length ? (
          <ol>
            {results.map((result, i) => (
              <li key={result.id}>
                <Ranked result={result} rank={i + 1} best={best} pattern={patternOf(query)} />
              </li>
            ))}
          </ol>
        ) : (
          <p className="preview-hint soft">
            {query
              ? "Nothing matches, so only core and summaries are sent."
              : "Type a question to see what ranks, and why. Without one, a tool is given core and summaries."}
          </p>
        )}
      </section>
      {found.words_only && query && (
        <p className="preview-foot soft">No search model is loaded, so this goes by words only.</p>
      )}
    </div>
  );
}

function Ranked({ result, rank, best, pattern }: { result: Result; rank: number; best: number; pattern?: RegExp }) {
  const shares = (result.signals ?? [])
    .filter(({ share }) => Math.abs(share) >= 0.005)
    .sort((a, b) => b.share - a.share);
  const gains = shares.filter(({ share }) => share > 0);
  const legend = shares
    .map((signal) => [worded(signal), signals[signal.name]?.[1]].filter(Boolean).join(": "))
    .join("\n");
  const what = result.kind === "message" && !result.work ? `${speakerOf(result)} said` : labelOf(result);
  return (
    <a
      className={result.in_context ? "ranked" : "ranked unsent"}
      href={addressOf({ id: result.id, conversation: result.conversation_id })}
      data-stop
    >
      <span className="soft numeric">{rank}</span>
      <span className="ranked-text" dir="auto">
        {glanceAt(result, result.work || result.text.length > longText ? pattern : undefined)}
      </span>
      <span className="ranked-notes soft">
        <span className="truncated">{[what, ...placesOf(result), briefTime(result.time)].join(" · ")}</span>
        {result.disputed && <Badge tone="warning">Disputed</Badge>}
        {result.outdated && <Badge>Outdated</Badge>}
        {result.state === "superseded" && <Badge>Since replaced</Badge>}
        {!result.in_context && <Badge>Not sent</Badge>}
      </span>
      <span className="ranked-why soft numeric" title={legend}>
        <span className="ranked-score" hidden={!shares.length}>
          <span style={{ width: `${Math.max(0, (100 * result.score) / best)}%` }}>
            {gains.map(({ name, share }) => (
              <i key={name} style={{ flexGrow: 100 * share }} />
            ))}
          </span>
        </span>
        {shares.map((signal, i) => (
          <span key={signal.name} className={i >= leadingSignals && signal.share > 0 ? "ranked-lesser" : undefined}>
            {worded(signal)}{" "}
          </span>
        ))}
      </span>
    </a>
  );
}
