import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertAccessible, button, currentTab, link, windowTest } from "./window.js";

const said = async (box) => (await box.cairn("messages")).messages.map(({ text }) => text);
const remembered = async (box) => (await box.cairn("list", "--all")).memories.map(({ text }) => text);
const dialog = (page) => page.getByRole("dialog");

async function ingest(box, turns) {
  const file = join(box.folder, "chat.jsonl");
  writeFileSync(file, turns.map((turn) => `${JSON.stringify(turn)}\n`).join(""));
  await box.cairn("ingest", "--block", "personal", file);
}

async function erase(page, amount) {
  await dialog(page).getByText(`This erases ${amount}`).waitFor();
  await button(page, "Erase for good").click();
  await page.getByText("It is gone from the vault’s file").waitFor();
}

windowTest("a person is previewed, erased and kept out", async ({ box, page, open }) => {
  await box.cairn("config", "curator", "off");
  await box.cairn("remember", "Inês Okafor <b>has</b> asthma");
  await box.cairn("remember", "The kiln is electric");
  await ingest(box, [{ text: "Hello. Tell Nessa the news." }, { text: "Nessarose is a witch" }]);
  await open("#/erase");
  await page.getByLabel("Name", { exact: true }).fill("i");
  await button(page, "Preview…").click();
  await dialog(page).getByRole("alert").getByText("too short").waitFor();
  await button(page, "Cancel").click();

  await page.getByLabel("Name", { exact: true }).fill("ines okafor");
  await page.getByLabel("Other names").fill("Nessa, ");
  await button(page, "Preview…").click();
  await dialog(page).getByText("Inês Okafor <b>has</b> asthma").waitFor();
  await page.getByRole("list", { name: "What stays" }).getByText("Nessarose").waitFor();
  await assertAccessible(page, "erase-preview");
  assert.equal((await remembered(box)).length, 2);
  await erase(page, "1 memory, words in 1 message");
  assert.deepEqual(await remembered(box), ["The kiln is electric"]);
  assert.deepEqual(await said(box), ["Hello. [erased]", "Nessarose is a witch"]);
  assert.equal(await page.getByLabel("Name", { exact: true }).inputValue(), "");
  assert.doesNotMatch(await page.content(), /okafor/i);
  await assertAccessible(page, "erase");

  await button(page, "Allow it in again").click();
  await button(page, "Allow").click();
  await page.getByText(/Since .* it may be brought in again/).waitFor();
  assert.ok((await box.cairn("erasures")).erasures[0].allowed_at);
});

windowTest("a memory, a conversation and a Block are erased from their screens", async ({ box, page, open }) => {
  await box.cairn("config", "curator", "off");
  const { id } = await box.cairn("remember", "Locker word is quillwort");
  await ingest(box, [
    { conversation: "new", text: "Said today" },
    { conversation: "old", text: "Said long ago", time: "2020-01-01T00:00:00Z" },
  ]);
  const gone = await box.cairn("block", "create", "old job");
  await box.cairn("block", "delete", gone.id);
  await open(`#/memories/${id}`);
  await button(page, "More actions").click();
  await page.getByRole("menuitem", { name: "Erase…" }).click();
  await erase(page, "1 memory");
  assert.deepEqual(await remembered(box), []);

  await button(page, "Choose a Block").click();
  await page.getByRole("menuitem", { name: "old job" }).click();
  await erase(page, "1 Block");
  await page.getByText("1 Block ·").waitFor();
  assert.deepEqual((await box.cairn("block", "list", "--deleted")).blocks, []);

  await open("#/blocks?tab=settings");
  await page.getByLabel("Keep messages").selectOption("For 30 days");
  await dialog(page).getByText("This erases 1 message").waitFor();
  await button(page, "Erase them").click();
  await dialog(page).waitFor({ state: "detached" });
  assert.deepEqual(await said(box), ["Said today"]);

  await open(`#/conversations/${(await box.cairn("messages")).messages[0].conversation_id}`);
  await button(page, "Erase…").click();
  await erase(page, "1 conversation, 1 message");
  await currentTab(page, "Erase").waitFor();
  assert.deepEqual(await said(box), []);
  assert.equal(await link(page, "Details").count(), 2);
});
