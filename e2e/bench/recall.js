// Recall through `cairn mcp` at 5,000 items with real vectors, and the start of the bridge.
import { Rig } from "../rig.js";
import { buildTool, fillBlock, memoryOf, Prose, percentile, report, reportRecall, timed } from "./measure.js";

const rig = new Rig();
try {
  const prose = new Prose();
  await fillBlock(rig, prose);
  await reportRecall(rig, await rig.connect("bench"), prose, buildTool(), 1.5);
  const handshakes = [];
  for (let i = 0; i < 30; i++) handshakes.push(await timed(() => rig.connect("bench")));
  report(
    "The service's peak memory, ingest and embedding included",
    memoryOf((await rig.cairn("status")).pid).peak,
    "MB",
    { atMost: 150 },
  );
  report("Starting the bridge and shaking hands, p50", percentile(handshakes, 0.5), "ms", { atMost: 100 });
  report("Starting the bridge and shaking hands, slowest of 30", percentile(handshakes, 1), "ms");
} finally {
  await rig.close();
}
