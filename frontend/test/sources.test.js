import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chat, saidIn, writeHistory } from "./account.js";
import { hurriedly } from "./settling.js";
import { assertAccessible, button, heading, toast, windowTest } from "./window.js";

const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
const jsonLines = (texts) => texts.map((text) => `${JSON.stringify({ conversation: "c1", text })}\n`).join("");

windowTest("a history is followed, placed by rule and removed", async ({ box, page, open }) => {
  await box.cairn("block", "create", "work");
  writeHistory(box);
  await open("#/sources");
  await button(page, "Add a rule").click();
  await page.getByLabel("Folder", { exact: true }).fill("code/diary");
  await page.getByLabel("Goes to").selectOption("Keep out of Cairn");
  await button(page, "Add").click();
  await page.getByRole("alert").getByText("not the full path").waitFor();
  await page.getByLabel("Folder", { exact: true }).fill("~/code/diary");
  await button(page, "Add").click();
  await toast(page, "There is no such folder on this computer");

  await page.getByRole("switch", { name: "Follow Claude Code" }).click();
  await page.getByText("2 conversations in the inbox").waitFor();
  await page.getByLabel(/Block for .*acme/).selectOption("work");
  await toast(page, "Moved 2 from the inbox.");
  chat(box, "acme", "Release day", "We release on Tuesdays.");
  await box.cairn("wait");
  await page.getByText("4 conversations, 7 messages").waitFor();
  assert.ok((await saidIn(box, "work")).includes("We release on Tuesdays."));
  assert.doesNotMatch((await saidIn(box, "inbox")).join(), /quillwort/);
  await assertAccessible(page, "sources");

  await page.getByRole("switch", { name: "Pause capture" }).click();
  await page.getByText("Capture is paused").first().waitFor();
  assert.equal((await box.cairn("status")).capture_paused, true);

  await button(page, "Remove History of Claude Code").click();
  await button(page, "Remove").click();
  await page.getByRole("switch", { name: "Follow Claude Code", checked: false }).waitFor();
  assert.deepEqual(await saidIn(box, "work"), []);
});

windowTest("picked and dropped files are ingested, and leave no plain text on disk", async ({ box, page, open }) => {
  box.env.TMPDIR = box.folder;
  await box.cairn("config", "embedder", "off");
  await open("#/sources");
  await page.getByLabel("Block for added files").selectOption("personal");
  // Blank lines make it several pieces long.
  const long = `${jsonLines(["The kiln firing is on 14 March"])}${"\n".repeat(5 << 20)}{broken\n${jsonLines(["The glaze is celadon"])}`;
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Choose files…").click();
  await (await chooser).setFiles([
    file("pottery.jsonl", long),
    file("-odd name.md", Buffer.from("\uFEFF# Café\r\n\r\nLocker word is quillwort.\r\n", "utf16le")),
    file("settings.json", '{"theme": "dark"}'),
    file("again.jsonl.gz", gzipSync(long)),
  ]);
  await page.getByText("Added 1 conversation, 2 messages to personal.").waitFor();
  await page.getByText("Skipped 1 in pottery.jsonl").waitFor();
  await page.getByText("Added 1 memory to personal.").waitFor();
  await page.getByRole("alert").getByText("Cannot read settings.json").waitFor();
  await page.getByText("Nothing new: Cairn has all of it already.").waitFor();
  assert.deepEqual(await saidIn(box, "personal"), ["The kiln firing is on 14 March", "The glaze is celadon"]);
  assert.match((await box.texts()).join(), /Café[\s\S]*quillwort/);
  await assertAccessible(page, "sources-files");

  // The second piece never arrives, so this one can only end by being stopped. Half of it must not pass for the whole.
  let pieces = 0;
  const stalled = new Promise((stall) =>
    page.route("**/imports/*", (route) =>
      route.request().method() === "PUT" && ++pieces > 1 ? stall() : route.continue(),
    ),
  );
  await hurriedly(page, async () => {
    await page
      .locator("input[type=file]")
      .setInputFiles(file("half.md", `# Half\n\nA sentence that${" ".repeat(3 << 20)}goes on`));
    await stalled;
    const stopped = page.waitForResponse((response) => response.request().method() === "DELETE");
    await button(page, "Stop half.md").click();
    await stopped;
  });
  await page.getByText("Stopped.").waitFor();
  assert.equal((await box.texts()).length, 1);
  await page.unroute("**/imports/*");

  await open("#/clients");
  await heading(page, "Clients").waitFor();
  const dataTransfer = await page.evaluateHandle(
    (content) => {
      const carried = new DataTransfer();
      carried.items.add(new File([content], "dropped.jsonl"));
      return carried;
    },
    jsonLines(["The ferry leaves at nine"]).replace("c1", "c2"),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await page.getByText("Added 1 conversation, 1 message to inbox.").waitFor();

  const files = readdirSync(box.folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  assert.ok(files.length > 0);
  for (const { parentPath, name } of files) {
    assert.doesNotMatch(readFileSync(join(parentPath, name), "latin1"), /celadon|quillwort|ferry leaves/, name);
  }
});
