import assert from "node:assert/strict";
import { grantsOf, installTools, readIn, saidIn, writeHistory } from "./account.js";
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

  await page.getByText("goes on to its vendor").waitFor();
  await button(page, "Connect Claude Code").click();
  await page.getByText("Restart Claude Code.").waitFor();
  assert.ok(JSON.parse(readIn(box, ".claude.json")).mcpServers.cairn);
  assert.deepEqual(await grantsOf(box, "claude-code"), ["personal:write", "work:write", "about me:write"]);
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
