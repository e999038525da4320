import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertAccessible, button, toast, windowTest } from "./window.js";

async function download(box, page) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, "Export…").click()]);
  const path = join(box.folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

const upload = (page, file) => page.locator("input[type=file]").setInputFiles(file);

windowTest("an encrypted bundle is downloaded, previewed and imported", async ({ box, page, open }) => {
  await box.cairn("block", "create", "work");
  await box.cairn("remember", "--block", "work", "We chose Postgres for billing");
  await box.cairn("remember", "Rent is 900");
  await open("#/bundles");
  await page.getByLabel("Block", { exact: true }).selectOption({ label: "work" });
  await page.getByRole("radio", { name: "CSV" }).check();
  const rows = readFileSync(await download(box, page), "utf8");
  assert.ok(rows.includes("Postgres") && !rows.includes("Rent"), rows);

  await page.getByRole("radio", { name: "Bundle" }).check();
  await page.getByLabel("Encryption").selectOption("Public key");
  await page.getByLabel("Public key", { exact: true }).fill("age1nonsense");
  await button(page, "Export…").click();
  await page.getByRole("alert").getByText("not an age recipient").waitFor();
  await page.getByLabel("Encryption").selectOption("Passphrase");
  await page.getByLabel("Passphrase", { exact: true }).fill("correct horse");
  assert.ok(await button(page, "Export…").isDisabled());
  await page.getByLabel("Passphrase, again").fill("correct horse");
  await assertAccessible(page, "bundles");
  const bundle = await download(box, page);
  assert.match(readFileSync(bundle, "latin1"), /^age-encryption/);

  await upload(page, { name: "notes.zip", mimeType: "application/zip", buffer: Buffer.from("not a zip") });
  await page.getByRole("alert").getByText("not a Cairn bundle").waitFor();
  assert.ok(await button(page, "Import").isDisabled());
  await button(page, "Cancel").click();

  await upload(page, bundle);
  await page.getByLabel("Passphrase or private key").fill("correct horse");
  await button(page, "Open").click();
  await page.getByRole("radio", { name: "New Blocks" }).check();
  await page.getByRole("cell", { name: "work (imported) New" }).waitFor();
  await assertAccessible(page, "bundles-import");
  assert.equal((await box.cairn("block", "list")).blocks.length, 2);
  await button(page, "Import").click();
  await toast(page, "Imported 1 memory and 0 messages");
  assert.equal((await box.cairn("list", "--block", "work (imported)")).memories.length, 1);
});
