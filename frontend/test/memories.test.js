import assert from "node:assert/strict";
import { addMemory, assertAccessible, button, heading, link, row, windowTest } from "./window.js";

windowTest("a new vault leads to a first memory, and tells of duplicates and secrets", async ({ box, page, open }) => {
  await open("#/blocks");
  await heading(page, "No memories here yet").waitFor();
  await assertAccessible(page, "empty");

  await button(page, "Add a memory").click();
  await page.keyboard.type("We chose Postgres for billing");
  await page.getByLabel("Type").selectOption("decision");
  await assertAccessible(page, "new-memory");
  await button(page, "Remember").click();
  await row(page, "We chose Postgres for billing").getByText("Decision").waitFor();
  await link(page, "personal 1 memory").waitFor();

  await addMemory(page, "We chose Postgres for billing");
  await page.getByText("Already in personal").waitFor();
  assert.deepEqual(await box.texts(), ["We chose Postgres for billing"]);

  await addMemory(page, "Staging is at postgres://app:Tr0ub4dor-x91@db.internal/app");
  await page.getByText("Removed before saving").waitFor();
  assert.doesNotMatch(await row(page, "Staging is at").innerText(), /Tr0ub4dor/);
});

windowTest("a refused memory keeps its draft and says why", async ({ box, page, open }) => {
  await open("#/blocks");
  const tooLong = "word ".repeat(60_000);
  await addMemory(page, tooLong);
  await page.getByRole("dialog").getByRole("alert").waitFor();
  assert.equal(await page.getByLabel("Text", { exact: true }).inputValue(), tooLong);
  assert.deepEqual(await box.texts(), []);
});

windowTest("a Block is created, and a name that is taken is refused", async ({ box, page, open }) => {
  await open("#/blocks");
  await button(page, "New Block").click();
  await page.keyboard.type("Personal\n");
  await page.getByRole("alert").filter({ hasText: "already" }).waitFor();
  await assertAccessible(page, "new-block");

  await page.getByLabel("Name").fill("R&D / été");
  await button(page, "Create Block").click();
  await heading(page, "R&D / été").waitFor();
  await addMemory(page, "The prototype ships in May");
  await row(page, "prototype").waitFor();
  assert.deepEqual(await box.texts("R&D / été"), ["The prototype ships in May"]);
  assert.deepEqual(await box.texts("personal"), []);
});

windowTest("forgetting can be undone, by button and by keyboard", async ({ box, page, open }) => {
  const texts = ["Invoices go out on the first", "Deploys freeze on Fridays", "Tabs, not spaces"];
  for (const text of texts.toReversed()) await box.cairn("remember", text);
  await open("#/blocks");
  await row(page, "Deploys").click();
  await button(page, "Forget").click();
  await button(page, "Undo").waitFor();
  assert.deepEqual(await box.texts(), [texts[0], texts[2]]);
  await assertAccessible(page, "forgotten");
  await button(page, "Undo").click();
  await row(page, "Deploys").waitFor();
  assert.deepEqual(await box.texts(), texts);

  for (const key of ["ControlOrMeta+f", "Enter", "End", "Delete"]) await page.keyboard.press(key);
  await button(page, "Undo").waitFor();
  assert.deepEqual(await box.texts(), texts.slice(0, 2));
  await page.keyboard.press("ControlOrMeta+z");
  await row(page, "Tabs").waitFor();
  assert.deepEqual(await box.texts(), texts);
});

windowTest("what other programs write appears without a reload", async ({ box, page, open }) => {
  await open("#/blocks");
  await heading(page, "No memories here yet").waitFor();
  await box.cairn("grant", "editor", "personal", "write");
  await box.callTool("editor", "remember", { text: "The API is versioned by date" });
  await row(page, "versioned by date").waitFor();
  await page.getByRole("region", { name: "Details" }).getByText("editor saved it").waitFor();
  await box.cairn("block", "create", "garden");
  await link(page, "garden 0 memories").waitFor();
});
