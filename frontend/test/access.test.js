import assert from "node:assert/strict";
import { assertAccessible, button, toast, windowTest } from "./window.js";

const recalled = async (box, client, args) =>
  (await box.callTool(client, "recall", { query: "locker", ...args })).content[0].text;

windowTest("a memory is denied to a tool, sealed, shown on request and unsealed", async ({ box, page, open }) => {
  for (const client of ["cursor", "claude-code"]) await box.cairn("grant", client, "personal", "write");
  const { id } = await box.cairn("remember", "The locker word is quillwort");
  await open(`#/memories/${id}`);

  await button(page, "Change who can get it").click();
  await page.getByLabel("Visibility").selectOption("Shared");
  await page.getByLabel("Only these members").fill("Ines, Ada,");
  await page.getByRole("checkbox", { name: "Cursor" }).check();
  await assertAccessible(page, "access-dialog");
  await button(page, "Save").click();
  await toast(page, "No member of its Block is named Ada or Ines.");
  await page.getByText("Shared with Ada, Ines").waitFor();
  await page.getByRole("listitem").filter({ hasText: "Cursor" }).getByText("Denied").waitFor();
  assert.doesNotMatch(await recalled(box, "cursor"), /quillwort/);
  assert.match(await recalled(box, "claude-code"), /quillwort/);

  await button(page, "Change who can get it").click();
  await page.getByLabel("Seal it").check();
  await button(page, "Save").click();
  await button(page, "Show").waitFor();
  assert.doesNotMatch(await page.content(), /quillwort/);
  assert.doesNotMatch(await recalled(box, "claude-code"), /quillwort/);
  await button(page, "Show").click();
  await page.getByText("The locker word is quillwort").waitFor();
  await assertAccessible(page, "access-sealed");

  await button(page, "Unseal").click();
  await toast(page, "Unsealed");
  assert.match(await recalled(box, "claude-code"), /quillwort/);
  assert.doesNotMatch(await recalled(box, "cursor"), /quillwort/);
});

windowTest("a grant gets a time limit, and a Block is archived and brought back", async ({ box, page, open }) => {
  const { id } = await box.cairn("block", "create", "kiln");
  await box.cairn("remember", "--block", "kiln", "The locker is by the kiln");
  await box.cairn("grant", "cursor", "kiln", "read");
  await box.cairn("grant", "zed", "personal", "write", "--for", "5s");
  const grant = async () => (await box.cairn("clients")).clients[0].grants[0];
  const cell = page.getByRole("button", { name: "Cursor on kiln:" });
  await open("#/clients");

  await cell.click();
  await page.getByRole("menu").getByText("Set a time limit…").click();
  await page.getByLabel("Access ends").selectOption("On a date");
  await page.getByLabel("Last day").fill("2999-03-14");
  await button(page, "Save").click();
  await toast(page, "Cursor can use kiln until");
  await cell.focus();
  await page.keyboard.press("w");
  await toast(page, "Cursor can read and write kiln");
  assert.match((await grant()).expires_at, /^2999-03-1[45]/, "another right keeps the limit");
  await page.getByRole("button", { name: "Zed on personal: Expired" }).waitFor();
  await assertAccessible(page, "access-expiry");

  await open(`#/blocks/${id}?tab=settings`);
  await page.getByLabel("Visibility of new memories").selectOption("Organisation");
  await toast(page, 'Changed the settings of the Block "kiln"');
  await button(page, "Archive").click();
  await toast(page, 'Archived the Block "kiln"');
  assert.match(await recalled(box, "cursor"), /has archived/);
  await assertAccessible(page, "access-archived");
  await button(page, "Unarchive").first().click();
  await toast(page, 'Unarchived the Block "kiln"');
  assert.match(await recalled(box, "cursor"), /by the kiln/);
  assert.equal(await page.getByLabel("Visibility of new memories").inputValue(), "org");
});
