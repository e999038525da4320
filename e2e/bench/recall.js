// Recall through `cairn mcp` at 5,000 items, against the bare embedding of the same queries.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Rig } from "../rig.js";
import { buildTool, fillBlock, memoryOf, Prose, percentile, report, timed } from "./measure.js";

const rounds = 40;
const perRound = 25;

const rig = new Rig();
const bare = spawn(buildTool(), ["embed"], { env: rig.env, stdio: ["pipe", "pipe", "inherit"] });
try {
  const prose = new Prose();
  await fillBlock(rig, prose);
  const client = await rig.connect("bench");
  const answers = createInterface(bare.stdout)[Symbol.asyncIterator]();
  const measures = {
    recall: (query) =>
      timed(async () => {
        if (!(await client.call("recall", { query })).includes("Recalled:"))
          throw new Error(`nothing was found for ${query}`);
      }),
    bare: async (query) => {
      bare.stdin.write(`${query}\n`);
      return Number((await answers.next()).value) / 1e6;
    },
  };
  const times = { recall: [], bare: [] };
  // Turn about, so that both see the same machine. Round 0 warms up and is not counted.
  for (let round = 0; round <= rounds; round++) {
    const queries = Array.from({ length: perRound }, () => prose.query());
    for (const [name, measure] of Object.entries(measures)) {
      for (const query of queries) {
        const took = await measure(query);
        if (round > 0) times[name].push(took);
      }
    }
  }
  const handshakes = [];
  for (let i = 0; i < 30; i++) handshakes.push(await timed(() => rig.connect("bench")));

  report("Bare query embedding, p50", percentile(times.bare, 0.5), "ms");
  report("Recall at the MCP client, p50", percentile(times.recall, 0.5), "ms");
  report("Recall at the MCP client, p95", percentile(times.recall, 0.95), "ms");
  report(
    "Recall against the bare embedding, p50",
    percentile(times.recall, 0.5) / percentile(times.bare, 0.5),
    "times",
    { atMost: 1.5 },
  );
  report(
    "The service's peak memory, ingest and embedding included",
    memoryOf((await rig.cairn("status")).pid).peak,
    "MB",
    { atMost: 150 },
  );
  report("Starting the bridge and shaking hands, p50", percentile(handshakes, 0.5), "ms", { atMost: 100 });
  report("Starting the bridge and shaking hands, slowest of 30", percentile(handshakes, 1), "ms");
} finally {
  bare.kill();
  await rig.close();
}
