import assert from "node:assert/strict";
import { join } from "node:path";
import { chat, saidIn, writeHistory, writeIn } from "./account.js";
import { assertAccessible, button, heading, row, toast, windowTest } from "./window.js";

windowTest("the inbox is sorted by keyboard, in bulk and by rule, with undo", async ({ box, page, open }) => {
  await box.cairn("block", "create", "acme");
  await box.cairn("block", "create", "home");
  writeHistory(box);
  chat(box, "garden", "Compost", "How wet should compost be?", "Like a wrung-out sponge.");
  await box.cairn(
    "ingest",
    join(box.folder, ".claude", "projects"),
    writeIn(box, "notes.md", "# Boiler\n\nThe code is amber.\n"),
  );
  await open("#/inbox");
  const preview = page.getByRole("region", { name: "Preview" });
  await preview.getByText("The code is amber.").waitFor();

  await page.keyboard.press("End");
  await preview.getByText("We chose Postgres for billing.").waitFor();
  await preview.getByText("its folder is named like the Block").waitFor();
  await assertAccessible(page, "inbox");
  await button(page, "Accept 2 suggestions").click();
  await toast(page, "Moved 2 to acme");
  assert.equal((await saidIn(box, "acme")).length, 4);

  await row(page, "notes.md").click();
  await page.keyboard.press("x");
  await row(page, "A private matter").click({ modifiers: ["ControlOrMeta"] });
  await heading(page, "2 selected").waitFor();
  await assertAccessible(page, "inbox-bulk");
  await page.keyboard.press("3");
  await toast(page, "Moved 2 to home");
  assert.match((await box.texts("home")).join(), /amber/);
  await page.keyboard.press("ControlOrMeta+z");
  await toast(page, "Undone");
  assert.deepEqual([await box.texts("home"), await saidIn(box, "home")], [[], []]);

  await row(page, "Compost").click();
  await button(page, "Rule for garden").click();
  await page.getByRole("menuitem", { name: "home" }).click();
  await toast(page, "Moved 2 from the inbox.");
  assert.equal((await box.cairn("rules")).rules[0].block, "home");

  await row(page, "notes.md").click();
  await page.keyboard.type("11");
  await heading(page, "Nothing to sort").waitFor();
  await page.getByRole("link", { name: "Inbox", exact: true }).waitFor();
  assert.match((await box.texts("personal")).join(), /amber/);
  assert.match((await saidIn(box, "personal")).join(), /quillwort/);
  await assertAccessible(page, "inbox-empty");
});

windowTest("a project is kept out from the inbox, and what waits of it is discarded", async ({ box, page, open }) => {
  await box.cairn("block", "create", "acme");
  writeHistory(box);
  await box.cairn("ingest", join(box.folder, ".claude", "projects"));
  await open("#/inbox");
  await row(page, "Staging deploys").click();
  await button(page, "Rule for acme").click();
  await page.getByRole("menuitem", { name: "Keep out of Cairn" }).click();
  await toast(page, "acme is kept out of Cairn");
  await row(page, "Staging deploys").getByText("Kept out").waitFor();
  assert.equal(await page.getByRole("button", { name: /^Accept/ }).count(), 0);
  await page.keyboard.press("e");
  await assertAccessible(page, "inbox-kept-out");

  await button(page, "Discard what waits…").click();
  await button(page, "Discard").click();
  await toast(page, "Discarded 2 conversations");
  assert.deepEqual([await saidIn(box, "acme"), await saidIn(box, "personal")], [[], []]);
  assert.doesNotMatch((await saidIn(box, "inbox")).join(), /Postgres|Staging/);
  await row(page, "Tomato seedlings").waitFor();
});
