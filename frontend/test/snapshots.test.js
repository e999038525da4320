import assert from "node:assert/strict";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertAccessible, button, heading, link, toast, windowTest } from "./window.js";

const texts = async (box) => (await box.cairn("list")).memories.map(({ text }) => text);

windowTest("a snapshot is taken, copied, compared, restored and returned from", async ({ box, page, open }) => {
  const { id } = await box.cairn("remember", "Rent is 900 a month, due on the first");
  const lift = await box.cairn("remember", "The lift is broken");
  await open("#/snapshots");
  await button(page, "Take a snapshot").click();
  await page.getByText("Same as now").waitFor();

  const folder = join(box.folder, "Dropbox");
  await button(page, "Choose").click();
  await page.getByLabel("Folder", { exact: true }).fill(folder);
  await button(page, "Copy snapshots there").click();
  await page.getByRole("alert").getByText("There is no folder").waitFor();
  mkdirSync(folder);
  await button(page, "Copy snapshots there").click();
  await page.getByText("Also in the second folder").waitFor();
  await page.getByLabel("Take one").selectOption("Every hour");
  await page.getByRole("button", { name: /^More for/ }).click();
  await page.getByRole("menuitem", { name: "Verify" }).click();
  await toast(page, "The snapshot is undamaged");
  await assertAccessible(page, "snapshots");

  renameSync(folder, `${folder} unplugged`);
  await box.cairn("update", id, "Rent is 950 a month, due on the first");
  await box.cairn("forget", lift.id);
  await box.cairn("remember", "Parking is <b>free</b>");
  await page.getByText("Not connected").waitFor();
  await page.getByRole("link", { name: /^Compare/ }).click();
  await page.getByText("1 added · 0 removed · 2 changed").waitFor();
  assert.deepEqual(await page.locator("mark").allInnerTexts(), ["900", "950"]);
  await page.getByText("Parking is <b>free</b>").waitFor();
  await assertAccessible(page, "snapshot-comparison");

  await button(page, "Restore the left one").click();
  await button(page, "Restore").click();
  await page.getByText("Taken before a restore").waitFor();
  assert.deepEqual(await texts(box), ["The lift is broken", "Rent is 900 a month, due on the first"]);
  assert.equal(await button(page, "Undo").count(), 0);
  await page
    .getByRole("button", { name: /^More for/ })
    .first()
    .click();
  await page.getByRole("menuitem", { name: "Restore" }).click();
  await button(page, "Restore").click();
  assert.ok((await texts(box)).includes("Parking is <b>free</b>"));
});

windowTest("a new machine is offered a restore from its backup folder", async ({ box, page, open }) => {
  await box.cairn("remember", "In both snapshots");
  const folder = join(box.folder, "Dropbox");
  mkdirSync(folder);
  await box.cairn("snapshot", "folder", folder);
  await box.cairn("snapshot", "take");
  await box.cairn("remember", "Came from the old laptop");
  await box.cairn("snapshot", "take");
  const { recovery_key } = await box.cairn("recovery-key");
  await box.cairn("stop");
  rmSync(box.env.CAIRN_HOME, { recursive: true });

  await open("");
  await button(page, "Restore a snapshot").click();
  await page.getByLabel("Snapshot", { exact: true }).fill(folder);
  await button(page, "Restore").click();
  await page.getByRole("alert").getByText("recovery key").waitFor();
  await page.getByLabel("Recovery key").fill(recovery_key);
  await assertAccessible(page, "restore-from-file");
  await button(page, "Restore").click();
  await link(page, "Vault").waitFor();
  await page.getByText("Came from the old laptop").waitFor();
});

windowTest("a damaged vault is restored from the window", async ({ box, page, open }) => {
  await box.cairn("remember", "Still here");
  await box.cairn("snapshot", "take");
  const { vault } = await box.cairn("status");
  await box.cairn("stop");
  writeFileSync(vault.path, Buffer.alloc(8192, 0x55));
  await open("#/blocks");
  await heading(page, "The vault cannot be opened").waitFor();
  await button(page, "Restore the latest snapshot").click();
  await button(page, "Restore").click();
  await page.getByRole("listbox").getByText("Still here").waitFor();
});
