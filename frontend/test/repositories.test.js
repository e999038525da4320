import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { grantsOf, installTools, readWork, saidIn, writeIn, writeWork } from "./account.js";
import { assertAccessible, button, toast, windowTest } from "./window.js";

const setting = async (box) => (await box.cairn("config", "repositories-block")).value;

windowTest("the Block for repositories is chosen beside the rules, and granted apart", async ({ box, page, open }) => {
  await box.cairn("block", "create", "work");
  await box.cairn("grant", "claude-code", "personal", "read");
  writeWork(box);
  await box.cairn("ingest", join(box.folder, ".claude", "projects"));
  await open("#/sources");

  await page.getByLabel("Block for repositories").selectOption("work");
  await toast(page, "Moved 2 from the inbox.");
  await button(page, "Undo").click();
  await toast(page, "Undone");
  assert.deepEqual([await setting(box), await saidIn(box, "work")], ["off", []]);

  await page.getByLabel("Block for repositories").selectOption("code (a new Block)");
  await page.getByText("2 conversations in code").waitFor();
  assert.deepEqual(await grantsOf(box, "claude-code"), ["personal:read"]);
  await assertAccessible(page, "sources-repositories");
  await button(page, "Grant code to Claude Code").click();
  await toast(page, "Claude Code can use code");
  assert.deepEqual(await grantsOf(box, "claude-code"), ["personal:read", "code:read"]);
});

windowTest("a rule brings its project's history along, and may name a folder inside", async ({ box, page, open }) => {
  await box.cairn("block", "create", "pottery");
  writeWork(box);
  await readWork(box);
  await open("#/sources");

  await page.getByLabel(/Block for .*kiln$/).selectOption("pottery");
  await toast(page, "Brought 2 conversations from other Blocks.");
  await button(page, "Undo").click();
  await toast(page, "Undone: Set the rule for");
  assert.deepEqual(await saidIn(box, "pottery"), []);
  await page.getByLabel(/Block for .*kiln$/).selectOption("pottery");
  await toast(page, "Brought 2 conversations from other Blocks.");
  assert.deepEqual(await saidIn(box, "code"), []);

  writeIn(box, "code/kiln/recipes/celadon.md", "");
  await button(page, "Add a rule").click();
  await page.getByLabel("Folder", { exact: true }).fill("~/code/kiln/recipes");
  await page.getByLabel("Goes to").selectOption("Keep out of Cairn");
  await button(page, "Add").click();
  await toast(page, "recipes is kept out of Cairn");
  assert.equal(await page.getByLabel(/Block for .*kiln$/).inputValue(), "pottery");

  rmSync(join(box.folder, "code/kiln/recipes"), { recursive: true });
  await page.reload();
  await page.getByText("Not found.").waitFor();
});

windowTest("a coding tool that is connected later is offered that Block", async ({ box, page, open }) => {
  installTools(box);
  writeWork(box);
  await readWork(box);
  await open("#/clients");
  await button(page, "Connect Cursor").click();
  const code = (checked) => page.getByRole("checkbox", { name: "code", exact: true, checked }).waitFor();
  await code(true);
  await page.getByLabel("Read only").check();
  await page.getByLabel("Tool", { exact: true }).selectOption("claude-desktop");
  await code(false);
  await page.getByLabel("Tool", { exact: true }).selectOption("cursor");
  await button(page, "Connect").click();
  await toast(page, "Connected Cursor");
  assert.deepEqual(await grantsOf(box, "cursor"), ["personal:read", "code:read"]);
});
