import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "./sandbox.js";
import { assertAccessible, button, toast, windowTest } from "./window.js";

async function sharedWithInes(t, box) {
  const ines = new Sandbox();
  t.after(() => ines.remove());
  await box.cairn("block", "create", "team");
  const { id } = await box.cairn("remember", "--block", "team", "The support budget is 4,000 euros");
  await box.cairn("share", "create", "team", "--folder", join(box.folder, "synced"), "--name", "Ada", "--all", "--yes");
  const { invitation } = await box.cairn("share", "invite", "team", "Ines");
  await ines.cairn("share", "join", invitation);
  const sync = async () => {
    for (const machine of [box, ines, box]) await machine.cairn("share", "sync");
  };
  return { ines, id, sync };
}

windowTest("two wordings of a shared memory are settled in Review, for everyone", async ({ t, box, page, open }) => {
  const { ines, id, sync } = await sharedWithInes(t, box);
  // A folder that is out of reach keeps each from hearing of the other.
  renameSync(join(box.folder, "synced"), join(box.folder, "away"));
  await box.cairn("update", id, "The support budget is 5,000 euros");
  await ines.cairn("update", id, "The support budget is 6,500 euros");
  renameSync(join(box.folder, "away"), join(box.folder, "synced"));
  await sync();

  await open("#/review");
  const sides = page.locator(".conflict-sides > div");
  await sides.first().waitFor();
  const [earlier, later, ...more] = await sides.allInnerTexts();
  assert.match(earlier, /· You\s+The support budget is 5,000 euros/);
  assert.match(later, /· Ines\s+The support budget is 6,500 euros/);
  assert.deepEqual(more, []);
  await assertAccessible(page, "review-rivals");
  await button(page, /^Keep the earlier/).click();
  await toast(page, "Kept the earlier one");
  await sync();
  assert.deepEqual(await ines.texts("team"), ["The support budget is 5,000 euros"]);
  assert.deepEqual((await ines.cairn("conflicts", "--block", "team")).conflicts, []);
});

windowTest("a restore says that it changes shared memories, and then does", async ({ t, box, page, open }) => {
  const { ines, id, sync } = await sharedWithInes(t, box);
  const snapshot = await box.cairn("snapshot", "take");
  await box.cairn("update", id, "Ruined");
  await sync();

  await open(`#/snapshots/${snapshot.id}`);
  await button(page, /^Restore/).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("This changes 1 shared memory for everyone.").waitFor();
  await assertAccessible(page, "restore-shared");
  await dialog.getByRole("button", { name: "Restore" }).click();
  await toast(page, /^Restored the snapshot/);
  await sync();
  assert.deepEqual(await ines.texts("team"), ["The support budget is 4,000 euros"]);
});

windowTest("erasing a shared memory says that the members lose it, and they do", async ({ t, box, page, open }) => {
  const { ines, id, sync } = await sharedWithInes(t, box);
  await open(`#/memories/${id}`);
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Erase…" }).click();
  await page.getByRole("dialog").getByText("The other members lose 1 shared memory too").waitFor();
  await assertAccessible(page, "erase-shared");
  await button(page, "Erase for good").click();
  await page.getByText("It is gone from the vault’s file").waitFor();
  await sync();
  assert.deepEqual(await ines.texts("team"), []);
});
