import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { assertAccessible, button, goTo, heading, link, screenshot, toast, windowTest } from "./window.js";

const first = "heron by the sluice";
const second = "kiln on the fourteenth";
const field = (page, label) => page.getByLabel(label, { exact: true });
const inDialog = (page, name) => button(page.getByRole("dialog"), name);
const locked = (page) => page.getByText("Your vault is locked").waitFor();
const shownKey = async (page) => (await page.locator(".keys-recovery").innerText()).replace("\n", "-");

async function choose(page, passphrase) {
  await field(page, "New passphrase").fill(passphrase);
  await field(page, "New passphrase, again").fill(passphrase);
}

windowTest(
  "Home warns until the recovery key is saved and a snapshot is off this disk",
  async ({ box, page, open }) => {
    const step = (name) => page.getByRole("link", { name });
    const keepCopiesIn = async (name) => {
      mkdirSync(join(box.folder, name));
      await box.cairn("snapshot", "folder", join(box.folder, name));
      await box.cairn("snapshot", "take");
    };
    await box.cairn("remember", "Rent is 900");
    await keepCopiesIn("On the same disk");
    await open("#/home");
    await step("Keep a snapshot off this disk").waitFor();
    await assertAccessible(page, "keys-home");

    await step("Save your recovery key").click();
    await button(page, "Show…").click();
    const key = await shownKey(page);
    assert.equal(key, (await box.cairn("recovery-key")).recovery_key);
    await assertAccessible(page, "keys-recovery");
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save…").click()]);
    assert.ok(readFileSync(await download.path(), "utf8").includes(key));
    await page.emulateMedia({ media: "print" });
    assert.match(await page.locator("body").innerText(), new RegExp(`^Cairn recovery key\n\n${key}\n`));
    await screenshot(page, "keys-print");
    await page.emulateMedia({ media: "screen" });
    await button(page, "Later").click();
    assert.equal((await box.cairn("keys")).recovery_saved_at, undefined, "seeing it is not saving it");

    await button(page, "Show…").click();
    await button(page, "I have saved it").click();
    await page.getByText("Saved on").waitFor();
    await link(page, "Home").click();
    await step("Keep a snapshot off this disk").waitFor();
    assert.equal(await step("Save your recovery key").count(), 0);
    await keepCopiesIn("Dropbox");
    await heading(page, "Not yet safe from loss").waitFor({ state: "detached" });

    await goTo(page, "Vault", "Keys");
    await button(page, "Replace…").click();
    await inDialog(page, "Replace").click();
    assert.notEqual(await shownKey(page), key);
    await button(page, "Later").click();
    await link(page, "Home").click();
    await step("Save your recovery key").waitFor();
  },
);

windowTest("a passphrase is set, asked for, changed, forgotten and removed", async ({ box, page, open }) => {
  await box.cairn("remember", "The locker word is quillwort");
  await open("#/keys");
  await button(page, "Set one…").click();
  await field(page, "New passphrase").fill(first);
  await field(page, "New passphrase, again").fill(second);
  await page.getByText("The two differ.").waitFor();
  assert.ok(await inDialog(page, "Set passphrase").isDisabled());
  await assertAccessible(page, "keys-set");
  await choose(page, first);
  await inDialog(page, "Set passphrase").click();
  const key = await shownKey(page);
  await button(page, "Later").click();
  await page.getByText("Advised").waitFor();
  await assertAccessible(page, "keys");

  await link(page, "Home").click();
  await page.getByText("quillwort").waitFor();
  await page.keyboard.press("ControlOrMeta+Shift+L");
  await locked(page);
  assert.doesNotMatch(await page.content(), /quillwort/);
  await field(page, "Passphrase").fill(second);
  await page.keyboard.press("Enter");
  await page.getByText("That passphrase does not open this vault").waitFor();
  await assertAccessible(page, "keys-unlock");
  await page.keyboard.type(first);
  await page.keyboard.press("Enter");
  await page.getByText("quillwort").waitFor();

  await goTo(page, "Vault", "Keys");
  await button(page, "Change…").click();
  await field(page, "Current passphrase").fill(first);
  await choose(page, second);
  await inDialog(page, "Change").click();
  await toast(page, "Passphrase changed");
  await button(page, "Later").click();
  await button(page, "Change the key…").click();
  await field(page, "Passphrase").fill(second);
  await inDialog(page, "Change the key").click();
  await toast(page, "The vault is encrypted with a new key");

  await button(page, "Lock now").click();
  await button(page, "I forgot the passphrase").click();
  await field(page, "Recovery key").fill(key.toLowerCase().replaceAll("-", " "));
  await choose(page, first);
  await assertAccessible(page, "keys-reset");
  await button(page, "Reset and unlock").click();
  await button(page, "Remove…").click();
  await field(page, "Passphrase").fill(first);
  await inDialog(page, "Remove").click();
  await toast(page, "Passphrase removed");
  await box.cairn("stop");
  assert.deepEqual(await box.texts(), ["The locker word is quillwort"]);
});

windowTest("an open window locks when idle, and the recovery key stands in for a lost key", async (context) => {
  const { box, page, open } = context;
  await box.cairn("remember", "Rent is 900");
  const { recovery_key } = await box.cairn("recovery-key");
  await open("#/keys");
  await page.getByLabel("Lock when idle").selectOption("After 15 minutes");
  assert.equal((await box.cairn("keys")).lock_after, "15m");
  await box.cairn("lock");
  await locked(page);

  rmSync(join(box.env.CAIRN_HOME, "vault.key"));
  await button(page, "Unlock").click();
  await page.getByText("not available from its key-file").waitFor();
  await button(page, "Use the recovery key").click();
  await field(page, "Recovery key").fill(recovery_key);
  await button(page, "Unlock").click();
  await page.getByText("Saved on").waitFor();

  // Last, since from here on it may lock at any moment.
  await box.cairn("config", "lock-after", "3s");
  await locked(page);
});
