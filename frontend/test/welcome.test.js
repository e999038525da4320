import assert from "node:assert/strict";
import { chat, grantsOf, installTools, readIn, saidIn, writeHistory, writeIn, writeWork } from "./account.js";
import { assertAccessible, button, heading, link, windowTest } from "./window.js";

const welcome = "One memory for all your AI tools";

/** Loads the page afresh, with no screen named, and waits until it knows the vault's settings. */
async function reopen(page) {
  await page.evaluate(() => history.replaceState(null, "", "/"));
  await page.reload();
  await link(page, "Settings").click();
  await page.getByLabel("For each recall").waitFor();
  await page.goBack();
}

windowTest("first run goes from an empty vault to an answer from the user's history", async ({ box, page, open }) => {
  installTools(box);
  writeHistory(box);
  await open("");
  await heading(page, welcome).waitFor();
  await assertAccessible(page, "welcome");
  await page.keyboard.press("ControlOrMeta+Enter");

  await page.getByRole("switch", { name: "health" }).click();
  await assertAccessible(page, "welcome-blocks");
  await button(page, "Continue").click();
  await page.getByText("In use").waitFor();
  await assertAccessible(page, "welcome-models");
  await button(page, "Continue").click();

  await page.getByText("is sent to the company behind it").waitFor();
  await button(page, "Connect Claude Code").click();
  await page.getByText("Restart Claude Code.").waitFor();
  assert.ok(JSON.parse(readIn(box, ".claude.json")).mcpServers.cairn);
  assert.deepEqual(await grantsOf(box, "claude-code"), [
    "personal:write",
    "work:write",
    "about me:write",
    "code:write",
  ]);
  await assertAccessible(page, "welcome-tools");
  await button(page, "Continue").click();

  await page.getByLabel(/Block for .*acme/).selectOption("work");
  await page.getByLabel(/Block for .*diary/).selectOption("Keep out of Cairn");
  await assertAccessible(page, "welcome-history");
  await button(page, "Read my history").click();

  await page.getByText("Cairn has 6 messages").waitFor();
  await button(page, "Tomato seedlings").waitFor();
  await page.keyboard.type("which database did we pick for billing?");
  await page.getByRole("list", { name: "Answers" }).getByText("We chose Postgres for billing.").waitFor();
  await assertAccessible(page, "welcome-question");
  await button(page, "Open Cairn").click();
  await link(page, "Clients").waitFor();

  assert.equal((await saidIn(box, "work")).length, 4);
  assert.doesNotMatch((await saidIn(box, "inbox")).join(), /quillwort/);
  const recalled = await box.callTool("claude-code", "recall", { query: "billing", block: "work" });
  assert.match(recalled.content[0].text, /Postgres/);
  assert.equal((await box.cairn("config", "first-run")).value, "done");
});

async function beginWithWork({ box, page, open }) {
  installTools(box);
  const support = process.platform === "darwin" ? "Library/Application Support" : ".config";
  writeIn(box, `${support}/Claude/claude_desktop_config.json`, "{}\n");
  writeWork(box);
  chat(box, "garden", "Tomato seedlings", "When do I repot the tomato seedlings?", "Once they have two true leaves.");
  await open("");
  await button(page, "Get started").click();
  await heading(page, "Choose your Blocks").waitFor();
}

async function goOnTo(page, ...titles) {
  for (const title of titles) {
    await button(page, "Continue").click();
    await heading(page, title).waitFor();
  }
}

const [models, tools, histories] = [
  "Models that run on this computer",
  "Connect your AI tools",
  "Start from what you have already said",
];

async function connect(page, tool) {
  await button(page, `Connect ${tool}`).click();
  await button(page, `Connect ${tool}`).waitFor({ state: "detached" });
}

windowTest(
  "by default, coding tools get the history of repositories, and first run ends on its handoff",
  async (trial) => {
    const { box, page } = trial;
    await beginWithWork(trial);
    await goOnTo(page, models, tools);
    await connect(page, "Claude Code");
    await connect(page, "Claude Desktop");
    assert.ok((await grantsOf(box, "claude-code")).includes("code:write"));
    assert.ok(!(await grantsOf(box, "claude-desktop")).includes("code:write"));
    assert.ok(JSON.parse(readIn(box, ".claude/settings.json")).hooks);
    await assertAccessible(page, "welcome-coding-tools");
    await goOnTo(page, histories);
    await page
      .getByLabel(/Block for .*kiln/)
      .getByText("code (no rule)")
      .waitFor({ state: "attached" });
    await assertAccessible(page, "welcome-repositories");
    await button(page, "Read my history").click();

    const answer = page.getByRole("region", { name: "Where you left off in kiln" });
    await answer.getByText("the hold still overshoots").waitFor();
    await page.getByText("1 conversation waits in the inbox").waitFor();
    await assertAccessible(page, "welcome-handoff");
    await page.keyboard.type("cold junction offset");
    await page.getByRole("list", { name: "Answers" }).getByText("Work · code · kiln").first().waitFor();
    await page.getByLabel("Your question").fill("where did I leave off");
    await answer.waitFor();

    assert.match((await saidIn(box, "inbox")).join(), /tomato/);
    assert.deepEqual((await box.cairn("rules")).rules, []);
    const recalled = await box.callTool("claude-code", "recall", { query: "Where did I leave off?" });
    assert.match(recalled.content[0].text, /slow cooling/);
  },
);

windowTest("first run can do without the Block code, and keep repositories in another", async (trial) => {
  const { box, page } = trial;
  await beginWithWork(trial);
  await page.getByRole("switch", { name: "code" }).click();
  await page.getByRole("switch", { name: "health" }).click();
  await goOnTo(page, models, tools);
  await connect(page, "Claude Code");
  await goOnTo(page, histories);
  await page.getByText("No tool gets it until you sort it.").waitFor();
  await page.getByLabel("Block for repositories").selectOption("health");
  await page.getByText("coding tools get access to all of health").waitFor();
  await button(page, "Read my history").click();
  await heading(page, "Where you left off in kiln").waitFor();

  assert.match((await saidIn(box, "health")).join(), /thermocouple/);
  assert.ok((await grantsOf(box, "claude-code")).includes("health:write"));
  await assert.rejects(saidIn(box, "code"));
});

windowTest("first run can be skipped for good", async ({ page, open }) => {
  await open("");
  await button(page, "Skip set-up").click();
  await link(page, "Clients").waitFor();
  await reopen(page);
  await link(page, "Clients").waitFor();
  assert.doesNotMatch(page.url(), /welcome/);
});

windowTest("first run gives way to a vault that is in use", async ({ box, page, open }) => {
  await open("");
  await heading(page, welcome).waitFor();
  await box.cairn("remember", "Set up from the terminal");
  await link(page, "Clients").waitFor();
  await reopen(page);
  await link(page, "Clients").waitFor();
  assert.doesNotMatch(page.url(), /welcome/);
});

windowTest("what first run was told to keep out stays out, after Back and a reload", async ({ box, page, open }) => {
  writeHistory(box);
  writeIn(box, ".codex/sessions/2026/03/01/rollout-1.jsonl", "");
  await open("");
  await button(page, "Get started").click();
  await goOnTo(page, models, tools, histories);
  await page.getByLabel(/Block for .*diary/).selectOption("Keep out of Cairn");
  await page.getByRole("switch", { name: "Follow Codex" }).click();
  await button(page, "Back").click();
  await goOnTo(page, histories);
  await page.getByRole("switch", { name: "Follow Codex", checked: false }).waitFor();

  await page.reload();
  await button(page, "Get started").click();
  await goOnTo(page, models, tools, histories);
  await button(page, "Read my history").click();
  await page.getByText("Cairn has 6 messages").waitFor();
  await button(page, "Open Cairn").click();
  await heading(page, "Your history is here: 6 messages").waitFor();
  await assertAccessible(page, "home-history");
  assert.doesNotMatch((await saidIn(box, "inbox")).join(), /quillwort/);
  assert.equal((await box.cairn("config", "first-run-choices")).value, "");
  await link(page, "Sources").click();
  await page.getByRole("switch", { name: "Follow Claude Code", checked: true }).waitFor();
  await page.getByRole("switch", { name: "Follow Codex", checked: false }).waitFor();
});
