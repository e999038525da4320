// The window in Chromium, with 100,000 memories in one Block. Every time ends when the frame has been drawn.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildTool, memoryOf, Prose, percentile, report } from "../../e2e/bench/measure.js";
import { launchChromium } from "../scripts/chromium.js";
import { Sandbox } from "../test/sandbox.js";
import { installStopwatch } from "./stopwatch.js";

const memories = 100_000;
const types = ["fact", "decision", "task", "event", "preference", "procedure"];
const prose = new Prose();

async function fill(box) {
  const line = () => {
    const date = new Date(Date.now() - prose.below(1000 * 1440) * 60_000).toISOString();
    return `"${prose.sentence()}",${types[prose.below(types.length)]},team-${prose.below(40)},${date}\n`;
  };
  const file = join(box.folder, "memories.csv");
  writeFileSync(file, `text,type,tags,date\n${Array.from({ length: memories }, line).join("")}`);
  await box.cairn("ingest", "--block", "personal", file);
  await box.cairn("stop");
}

/** Types questions a key at a time, and times each key until its results are drawn. */
async function search(page, questions) {
  const times = [];
  for (let i = 0; i < questions; i++) {
    await page.getByRole("searchbox").selectText();
    for (const key of prose.query().replace(/^\w+ was the /, "")) {
      await page.evaluate(() => window.stopwatch.arm());
      await page.keyboard.press(key);
      times.push(await page.evaluate(() => window.stopwatch.lap));
    }
  }
  await page.getByRole("searchbox").fill("");
  return times;
}

async function filter(page) {
  const times = [];
  for (let tag = 0; tag < 20; tag++) {
    await page.locator(".filter").nth(1).click();
    const item = page.getByRole("menu").getByText(`#team-${tag}`, { exact: true });
    await page.evaluate(() => window.stopwatch.arm());
    await item.click();
    times.push(await page.evaluate(() => window.stopwatch.lap));
  }
  await page.getByRole("button", { name: "Clear the filters" }).click();
  return times;
}

function reportSpread(what, times, target) {
  report(`${what}, p50`, percentile(times, 0.5), "ms");
  report(`${what}, p95`, percentile(times, 0.95), "ms", { atMost: target });
}

async function openList(box, browser) {
  const server = await box.serveInterface();
  const page = await browser.newPage({ viewport: { width: 1160, height: 740 }, locale: "en-GB" });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(installStopwatch);
  await page.goto(`${server.link}#/blocks`);
  await page.getByText("100,000 memories").waitFor();
  const opened = await page.evaluate(() => performance.now());
  await search(page, 1);
  return { server, page, opened };
}

const box = new Sandbox();
const browser = await launchChromium(box.env);
try {
  await fill(box);
  const busy = await openList(box, browser);
  reportSpread("A key to its results, while embedding", await search(busy.page, 4));
  await busy.page.close();
  busy.server.process.kill();
  await box.cairn("stop");

  execFileSync(buildTool(), ["vectors"], { env: box.env, stdio: "inherit" });
  const { page, opened } = await openList(box, browser);
  const { index, pid } = await box.cairn("wait");
  if (index.embedded !== memories) throw new Error(`${index.embedded} memories have a vector`);
  report("From a cold start to the list", opened, "ms");
  reportSpread("A key to its results", await search(page, 10), 100);
  reportSpread("A filter to its list", await filter(page), 100);

  await page.getByText("100,000 memories").waitFor();
  const { frames, blank } = await page.evaluate(() => window.stopwatch.scroll(600, 60));
  report("Frames a second, scrolling 60 px a frame", (1000 * frames.length) / frames.reduce((a, b) => a + b), "fps", {
    atLeast: 55,
  });
  report("A frame of that, p95", percentile(frames, 0.95), "ms");
  report("Frames of that with a row not yet loaded", (100 * blank) / frames.length, "%", { atMost: 1 });
  const jumps = [];
  for (let i = 0; i < 30; i++)
    jumps.push(await page.evaluate((share) => window.stopwatch.jump(share), prose.below(1000) / 1000));
  reportSpread("A jump to anywhere in the list", jumps, 100);
  report("The service's memory", memoryOf(pid).now, "MB");
} finally {
  await browser.close();
  await box.remove();
}
