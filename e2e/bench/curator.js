// How long the curator takes over a history, and recall meanwhile. The history is the tuning half of the
// curator's set, over and over. CAIRN_BENCH_MODEL names another chat model than the tests' small one.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { models, Rig, repo } from "../rig.js";
import { fillBlock, Prose, percentile, report, timed } from "./measure.js";

const model = process.env.CAIRN_BENCH_MODEL ?? join(`${models}-chat`, "smollm2-135m.cairn.gguf");
const conversations = readFileSync(join(repo, "backend/curate/eval/sets/tuning/conversations.txt"), "utf8")
  .split(/^== /m)
  .slice(1)
  .map((text) =>
    Array.from(text.matchAll(/^(user|assistant)\+?: (.*(?:\n {2}.*)*)/gm), ([, role, text]) => ({ role, text })),
  );

function writeHistory(path, messages) {
  const lines = [];
  for (let n = 0; lines.length < messages; n++) {
    for (const turn of conversations[n % conversations.length]) {
      lines.push(JSON.stringify({ conversation: `${messages}-${n}`, role: turn.role, text: turn.text }));
    }
  }
  writeFileSync(path, lines.join("\n"));
  return lines.length;
}

const rig = new Rig();
try {
  const prose = new Prose();
  await fillBlock(rig, prose);
  const client = await rig.connect("bench");
  const recall = async (into) => {
    into.push(await timed(() => client.call("recall", { query: prose.query() })));
    await sleep(100);
  };
  await rig.cairn("config", "curator", "rules");
  await rig.cairn("wait");
  const idle = [];
  for (let i = 0; i < 200; i++) await recall(idle);

  await rig.cairn("model", "use", model);
  for (const [curator, size] of Object.entries({ rules: 2000, auto: 60 })) {
    const [path, busy, name] = [join(rig.dir, "history.jsonl"), [], curator === "auto" ? "a model" : "the rules"];
    const messages = writeHistory(path, size);
    await rig.cairn("config", "curator", "off");
    await rig.cairn("block", "create", curator);
    await rig.cairn("ingest", "--block", curator, path);
    await rig.cairn("wait");
    await rig.cairn("config", "curator", curator);
    let took;
    const working = timed(() => rig.cairn("wait")).then((ms) => {
      took = ms;
    });
    while (took === undefined) await recall(busy);
    await working;
    report(`Curating 10,000 messages with ${name}, from ${messages}`, ((took / 60_000) * 10_000) / messages, "min");
    report(`Recall meanwhile, p95 against idle`, percentile(busy, 0.95) / percentile(idle, 0.95), "times", {
      atMost: 10,
    });
  }
} finally {
  await rig.close();
}
