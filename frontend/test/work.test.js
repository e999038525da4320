import assert from "node:assert/strict";
import { join } from "node:path";
import { asks, fails, readWork, replies, runs, session, writeWork } from "./account.js";
import { assertAccessible, button, goTo, heading, link, row, toast, windowTest } from "./window.js";

const work = (page, text) => page.getByRole("article", { name: "Work" }).filter({ hasText: text });
const marked = (page, text) => page.locator("article[aria-current]").getByText(text).waitFor();

async function openConversation(page, title) {
  await page.getByRole("link", { name: /^code/ }).click();
  await link(page, "Conversations").click();
  await page.getByRole("link", { name: title }).click();
}

async function press(turn, name) {
  await turn.hover();
  await turn.getByRole("button", { name }).click();
}

windowTest("a conversation shows its work, which can be forgotten and erased", async ({ box, page, open }) => {
  writeWork(box);
  await readWork(box);
  await open("#/home");
  await openConversation(page, "Cooling schedule");
  await page.getByText("3 messages · 5 steps").waitFor();
  await work(page, "Changed schedule/cooling.go").getByText("1a2b3c4 Add a cooling ramp").waitFor();
  const failure = work(page, "Failed make simulate");
  await failure.getByText("<img src=x> overshoots the hold").waitFor();
  await assertAccessible(page, "conversation-work");

  const recalled = async () => (await box.cairn("recall", "make simulate")).context;
  await press(failure, "Forget this work");
  await toast(page, "Work forgotten");
  assert.doesNotMatch(await recalled(), /40 degrees/);
  await button(page, "Undo").click();
  await toast(page, "Undone");
  assert.match(await recalled(), /40 degrees/);

  await press(failure, "Erase this work…");
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Erase/ })
    .click();
  await failure.waitFor({ state: "detached" });
  assert.doesNotMatch(await recalled(), /40 degrees/);
});

windowTest("long work is folded around its failures, and is found by any step", async ({ box, page, open }) => {
  const shelves = Array.from({ length: 30 }, (_, i) => runs(`./load --shelf=${i} --spacing=wide --check-clearance`));
  const turns = [
    asks("Load every shelf."),
    ...shelves,
    fails("./ignite", "error: pilot flame is out"),
    replies("No flame."),
  ];
  session(box, { project: "kiln", title: "Loading", branch: "main" }, ...turns);
  await readWork(box);
  await open("#/home");
  await openConversation(page, "Loading");
  await work(page, "pilot flame is out").waitFor();
  await button(page, "Show 26 more steps").click();
  await work(page, "--shelf=29").waitFor();

  await link(page, "code").click();
  await link(page, "Memories").click();
  await page.getByLabel("Search code").fill("pilot flame");
  await row(page, /Failed \.\/ignite.*pilot flame is out/)
    .getByText(/^Work/)
    .waitFor();
});

windowTest("work reads as steps in search, the palette and Preview, and opens", async ({ box, page, open }) => {
  writeWork(box);
  await readWork(box);
  await open("#/home");
  await page.getByRole("link", { name: /^code/ }).click();
  await page.getByLabel("Search code").fill("cold junction");
  await row(page, "Failed go test ./sensor").click();
  const details = page.getByRole("region", { name: "Details" });
  await heading(details, "Work").waitFor();
  await details.getByRole("listitem").filter({ hasText: "Changed sensor/calibrate.go" }).waitFor();
  await assertAccessible(page, "search-work");
  await link(page, "Show in its conversation").click();
  await marked(page, "cold junction offset is stale");

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("make simulate");
  await page.getByRole("option", { name: /Failed make simulate/ }).click();
  await marked(page, "40 degrees");

  await box.cairn("grant", "claude-code", "code", "write");
  await goTo(page, "Explore", "Preview");
  await page.getByRole("button", { name: /^Ask as/ }).click();
  await page.getByRole("menuitemradio", { name: "As Claude Code" }).click();
  await page.getByRole("button", { name: /^Where/ }).click();
  await page.getByRole("menuitemradio", { name: "In code/kiln" }).click();
  await page.getByLabel("Ask as a tool would").fill("cold junction error");
  const ranked = page.getByRole("link", { name: /Failed go test.*Work · code · kiln/ });
  await ranked.waitFor();
  await assertAccessible(page, "preview-work");
  await ranked.click();
  await marked(page, "cold junction offset is stale");
});

windowTest("the report on an added transcript counts its steps", async ({ box, page, open }) => {
  writeWork(box);
  await open("#/sources");
  await page
    .locator("input[type=file]")
    .setInputFiles(join(box.folder, ".claude/projects/kiln/cooling-schedule.jsonl"));
  await page.getByText("Added 1 conversation, 3 messages, 5 steps of work to inbox.").waitFor();
});
