// Reads LoCoMo for peers.js as `cairn eval locomo` does, the slips in its labels included.
import { readFileSync } from "node:fs";

/** Returns the first conversations of the file, with at most so many questions in all, evenly spread. */
export function readLoCoMo(path, conversations, questions) {
  const histories = JSON.parse(readFileSync(path, "utf8")).slice(0, conversations).map(historyOf);
  const all = histories.flatMap((history) => history.questions);
  const kept = (count) => Math.floor((count * Math.min(questions, all.length)) / all.length);
  const chosen = new Set(all.filter((_, i) => kept(i + 1) > kept(i)));
  return histories.map((history) => ({ ...history, questions: history.questions.filter((q) => chosen.has(q)) }));
}

function historyOf({ sample_id: name, conversation, qa }) {
  const turns = Object.keys(conversation)
    .filter((key) => /^session_\d+$/.test(key))
    .flatMap((session) => {
      const date = conversation[`${session}_date_time`];
      const time = new Date(date.replace(/(.*) on (.*)/, "$2 $1 UTC")).toISOString();
      return conversation[session].map(({ dia_id: id, speaker, text }) => ({ id, session, speaker, text, date, time }));
    });
  const questions = qa.map(({ question: text, evidence = [] }) => ({
    text,
    evidence: [...new Set(evidence.flatMap(idsIn))],
  }));
  return { name, turns, questions: questions.filter(({ evidence }) => evidence.length > 0) };
}

function idsIn(label) {
  const ids = [...label.matchAll(/D:?0*(\d+):0*(\d+)/g)].map(([, session, turn]) => `D${session}:${turn}`);
  return ids.length > 0 ? ids : [label];
}
