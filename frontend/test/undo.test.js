import assert from "node:assert/strict";
import { join } from "node:path";
import { grantsOf, saidIn, writeHistory } from "./account.js";
import { hurriedly, settle } from "./settling.js";
import { addMemory, assertAccessible, button, get, link, row, toast, windowTest } from "./window.js";

const question = (page, text) => page.getByRole("dialog").getByText(text).waitFor();
const blockNamed = async (box, name) => (await box.cairn("block", "list")).blocks.find((block) => block.name === name);

async function undoByButton(page, name) {
  await button(page, "Undo").click();
  await toast(page, `Undone: ${name}`);
}

async function undoByKey(page, name) {
  await page.keyboard.press("ControlOrMeta+z");
  await toast(page, `Undone: ${name}`);
}

async function moveTo(page, block) {
  await page.keyboard.press("m");
  await row(page, new RegExp(`^${block}`)).click();
}

/** All that the service says of some Blocks. Strength is left out, since it fades by the second. */
async function stateOf(page, ...names) {
  await settle(page);
  const { blocks } = await get(page, "/v1/blocks");
  const state = {};
  for (const { id, name } of blocks.filter((block) => names.includes(block.name))) {
    state[name] = { core: await get(page, `/v1/blocks/${id}/core`) };
    for (const route of ["memories", "conflicts", "entities", "outline", "messages"]) {
      state[name][route] = await get(page, `/v1/${route}?block=${id}${route === "memories" ? "&limit=200" : ""}`);
      assert.equal(state[name][route].code, undefined, route);
    }
  }
  return JSON.parse(JSON.stringify(state, (key, value) => (key === "strength" ? undefined : value)));
}

windowTest("moving the demo's work to personal is undone whole", async ({ box, page, open }) => {
  await box.addSampleData();
  await box.cairn("wait");
  await open(`#/blocks/${(await blockNamed(box, "work")).id}`);
  const before = await stateOf(page, "work", "personal");
  const { core, conflicts, entities, outline } = before.work;
  for (const held of [core.entries, conflicts.conflicts, entities.entities, outline.links]) assert.ok(held.length > 0);

  await page.getByRole("listbox").getByRole("option").first().click();
  await page.keyboard.press("ControlOrMeta+a");
  await moveTo(page, "personal");
  await toast(page, /^\d\d+ memories moved to personal/);
  assert.deepEqual(await box.texts("work"), []);
  await button(page, "Undo").click();
  await toast(page, /^Undone: Moved \d+ memories to "personal"$/);
  await assertAccessible(page, "undone");
  assert.deepEqual(await stateOf(page, "work", "personal"), before);
});

windowTest("forgetting one side of a conflict is undone, and it is open again", async ({ box, page, open }) => {
  box.env.CAIRN_CURATOR = "rules";
  await box.cairn("grant", "editor", "personal", "write");
  await box.cairn("remember", "Audit logs are kept for 7 years");
  await box.callTool("editor", "remember", { text: "Audit logs are kept for 5 years" });
  await box.cairn("wait");
  await open("#/blocks");
  const before = await stateOf(page, "personal");
  assert.equal(before.personal.conflicts.conflicts.length, 1);

  await row(page, "5 years").click();
  await button(page, "Forget").click();
  assert.deepEqual((await stateOf(page, "personal")).personal.conflicts.conflicts, []);
  await undoByButton(page, "Forgot");
  await link(page, "Review 1").waitFor();
  assert.deepEqual(await stateOf(page, "personal"), before);
});

windowTest("what is pushed out of core is named, and comes back", async ({ box, page, open }) => {
  const texts = [
    "I write Go and TypeScript, and I review code every morning before ten",
    "I like short answers that give the command first and the reason after it",
  ];
  for (const text of texts) await box.cairn("remember", text, "--core");
  await open("#/blocks?tab=core");
  const before = await stateOf(page, "personal");
  const core = async () => (await stateOf(page, "personal")).personal.core.entries.map((entry) => entry.text);

  await page.locator(".core-entry").filter({ hasText: "I like" }).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Text", { exact: true }).fill("I like it so. ".repeat(200));
  await button(page, "Save").click();
  await toast(page, /No room in core.*“I like it so/);
  assert.deepEqual(await core(), [texts[0]]);
  await undoByButton(page, "Edited");
  assert.deepEqual(await stateOf(page, "personal"), before);

  await page.keyboard.press("4");
  await page.getByLabel("Core limit").fill("24");
  await page.keyboard.press("Enter");
  await toast(page, "can take 24 tokens");
  const kept = await core();
  assert.ok(kept.length < 2);
  for (const text of texts.filter((text) => !kept.includes(text))) await toast(page, `“${text}”`);
  await assertAccessible(page, "left-core");
  await undoByButton(page, 'Changed the size of core in the Block "personal"');
  assert.equal((await blockNamed(box, "personal")).core_cap, 240);
  assert.deepEqual(await stateOf(page, "personal"), before);
});

windowTest("letting a kept-out project in warns first, and Undo takes its history out", async ({ box, page, open }) => {
  writeHistory(box);
  await box.cairn("rules", "exclude", join(box.folder, "code", "diary"));
  await open("#/sources");
  await page.getByRole("switch", { name: "Follow Claude Code" }).click();
  await page.getByText("2 conversations in the inbox").waitFor();
  assert.equal(await button(page, "Undo").count(), 0);

  await page.getByLabel(/Block for .*diary$/).selectOption("personal");
  await question(page, "Its whole history will be read, and be readable by every tool that can use personal.");
  await assertAccessible(page, "ask-kept-out");
  assert.equal((await get(page, "/v1/rules")).rules[0].excluded, true);
  await button(page, "Set the rule").click();
  await box.cairn("wait");
  assert.match((await saidIn(box, "personal")).join(), /quillwort/);

  await undoByButton(page, "Set the rule for");
  await box.cairn("wait");
  assert.equal((await get(page, "/v1/rules")).rules[0].excluded, true);
  assert.deepEqual(await saidIn(box, "personal"), []);
  assert.doesNotMatch((await box.cairn("recall", "locker word")).context, /quillwort/);
});

windowTest("a removed client comes back with its token", async ({ box, page, open }) => {
  await box.cairn("http", "on", "--port", "0");
  await box.cairn("grant", "script", "personal", "read");
  const { token, url } = await box.cairn("token", "create", "script");
  const status = async () =>
    (await fetch(`${url}/v1/blocks`, { headers: { Authorization: `Bearer ${token}` } })).status;
  await open("#/clients");
  await button(page, "Actions for script").click();
  await page.getByRole("menuitem", { name: "Remove from the list" }).click();
  await toast(page, "Removed script");
  assert.equal(await status(), 401);
  await undoByButton(page, 'Removed the client "script"');
  assert.equal(await status(), 200);
  assert.deepEqual(await grantsOf(box, "script"), ["personal:read"]);
});

windowTest("a move into a redacting Block warns first, and Undo has the details", async ({ box, page, open }) => {
  await box.cairn("block", "create", "team");
  await box.cairn("config", "--block", "team", "personal-data", "redact");
  await box.ingest("personal", { conversation: "c1", text: "Write to helena@example.com about the kiln" });
  await open(`#/conversations/${(await box.cairn("messages")).messages[0].conversation_id}`);
  const before = await stateOf(page, "personal", "team");

  await moveTo(page, "team");
  await question(page, "Emails, phone numbers and the like will be removed");
  await assertAccessible(page, "ask-redaction");
  assert.deepEqual(await saidIn(box, "team"), []);
  await button(page, "Move").click();
  await toast(page, "Conversation moved to team");
  assert.match((await saidIn(box, "team")).join(), /^Write to [^@]+ about the kiln$/);
  await undoByButton(page, "Moved the conversation");
  assert.deepEqual(await stateOf(page, "personal", "team"), before);
});

windowTest("Ctrl+Z takes back a new memory or a summary, and nothing older", async ({ box, page, open }) => {
  await box.cairn("remember", "Rent is 900");
  await open("#/blocks");
  await row(page, "Rent is 900").click();
  await page.keyboard.press("p");
  const before = await stateOf(page, "personal");

  await addMemory(page, "I live in Ghent");
  await undoByKey(page, "Remembered “I live in Ghent”");
  await page.keyboard.press("2");
  await button(page, "Edit the summary").click();
  await page.keyboard.type("A programmer who bakes.");
  await button(page, "Save").click();
  await toast(page, "Saved the summary of personal");
  await undoByKey(page, 'Wrote the summary of the Block "personal"');
  assert.equal((await blockNamed(box, "personal")).summary, undefined);
  assert.deepEqual(await stateOf(page, "personal"), before);

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("undo\n");
  await toast(page, "Undone: Pinned “Rent is 900”");
});

windowTest("a gesture of several calls is undone whole, by button and by key", async ({ box, page, open }) => {
  await box.cairn("block", "create", "work");
  await box.callTool("editor", "recall", { query: "rent" });
  await open("#/clients");
  for (const undo of [undoByButton, undoByKey]) {
    await page.getByRole("checkbox", { name: "work", exact: true }).check();
    await button(page, "Allow").click();
    assert.equal((await grantsOf(box, "editor")).length, 2);
    await undo(page, "Let");
    await toast(page, /"personal"; Let "editor" \w+ "work"$/);
    assert.deepEqual(await grantsOf(box, "editor"), []);
  }
});

windowTest("Ctrl+Z waits for a change that is under way, and leaves a field its own", async ({ box, page, open }) => {
  await box.cairn("remember", "Rent is 900");
  await open("#/blocks");
  await row(page, "Rent is 900").click();
  const held = new Promise((hold) => page.route("**/v1/bulk", hold));
  await hurriedly(page, async () => {
    await page.keyboard.press("p");
    const route = await held;
    await page.keyboard.press("ControlOrMeta+z");
    await route.continue();
  });
  await toast(page, "Undone: Pinned");

  await page.keyboard.press("/");
  await page.keyboard.type("r");
  await page.keyboard.press("ControlOrMeta+z");
  assert.deepEqual(await box.texts(), ["Rent is 900"]);
});

windowTest("a refusal is shown whole, and changes nothing", async ({ box, page, open }) => {
  await open("#/blocks");
  await page.keyboard.press("ControlOrMeta+z");
  await toast(page, "There is nothing to undo.");

  await addMemory(page, "Rent is 900");
  await box.cairn("update", (await box.cairn("list")).memories[0].id, "Rent is 950");
  await button(page, "Undo").click();
  await toast(page, /^Nothing was undone\. The change was: Remembered .* Since then the memory .* has been changed/);
  await toast(page, "Undo the later change first, or put this one right by hand.");
  await assertAccessible(page, "undo-refused");

  await box.ingest("personal", { conversation: "c1", text: "The ferry leaves at nine" });
  await page.keyboard.press("ControlOrMeta+z");
  await toast(page, "Ingested files, which cannot be undone.");
  assert.deepEqual(await box.texts(), ["Rent is 950"]);
});

windowTest("a limit on messages and keeping fewer snapshots ask first", async ({ box, page, open }) => {
  await open("#/blocks?tab=settings");
  await page.getByLabel("Keep messages").selectOption("For 7 days");
  await question(page, "each message is erased once it is 7 days old");
  await assertAccessible(page, "ask-limit");
  await button(page, "Cancel").click();
  assert.ok(!(await blockNamed(box, "personal")).message_days);

  const kept = async () => (await box.cairn("config", "snapshot-keep")).value;
  await open("#/snapshots");
  await page.getByLabel("Keep the newest").selectOption("3");
  await question(page, "Undo cannot bring them back");
  assert.equal(await kept(), "7");
  await button(page, "Keep fewer").click();
  await toast(page, "Changed “Keep the newest”");
  assert.equal(await kept(), "3");
});
