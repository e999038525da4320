// Taking, comparing, verifying and restoring a snapshot of many memories. An argument gives their number.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Rig } from "../rig.js";
import { memoryOf, Prose, report, timed } from "./measure.js";

const count = Number(process.argv[2] ?? 100_000);
const [rig, prose] = [new Rig({ embedder: false, curator: false }), new Prose()];
const time = async (what, ...args) => report(what, (await timed(() => rig.cairn(...args))) / 1000, "s");

console.log(`\n${count.toLocaleString("en")} memories, without vectors`);
try {
  const file = join(rig.dir, "memories.csv");
  writeFileSync(file, `text\n${Array.from({ length: count }, () => `"${prose.sentence()}"\n`).join("")}`);
  await rig.cairn("ingest", "--block", "personal", file);
  await rig.cairn("wait");
  await time("Take a snapshot", "snapshot", "take");
  report("Its size", (await rig.cairn("snapshot")).snapshots[0].bytes / 1e6, "MB");
  await rig.cairn("remember", "Stored after the snapshot");
  await time("Compare it with the vault", "snapshot", "diff", "latest");
  await time("Verify the vault", "verify");
  await time("Verify the snapshot", "snapshot", "verify", "latest");
  await time("Restore it, with the safety snapshot", "snapshot", "restore", "latest");
  report("The service's peak memory, ingest included", memoryOf((await rig.cairn("status")).pid).peak, "MB");
} finally {
  await rig.close();
}
