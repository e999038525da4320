import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { writeIn } from "./account.js";
import { assertAccessible, button, heading, row, toast, windowTest } from "./window.js";

/** A vault in which the old rules drew three memories, one of which replaced the user's "I live in Ghent". */
const upgraded = (box) =>
  cpSync(new URL("../../e2e/testdata/old-rules", import.meta.url), box.env.CAIRN_HOME, { recursive: true });

windowTest("Home offers to tidy what the old rules drew, and asks first", async ({ box, page, open }) => {
  upgraded(box);
  const before = await box.texts();
  await open("#/home");
  await button(page, "Archive 3 memories").waitFor();
  await assertAccessible(page, "home-tidy");
  await button(page, "Archive 3 memories").click();
  await page.getByRole("dialog").getByText("Undo cannot take this back.").waitFor();
  await assertAccessible(page, "ask-tidy");
  await button(page, "Archive").click();
  await toast(page, "1 memory that they had replaced came back");
  assert.deepEqual(await box.texts(), ["I live in Ghent"]);
  assert.equal(await button(page, "Undo").count(), 0);

  await box.cairn("curator", "tidy", "--undo");
  await button(page, "Keep them, and do not ask again").click();
  await heading(page, "Tidy up old memories").waitFor({ state: "detached" });
  assert.deepEqual(await box.texts(), before);
});

windowTest("forgetting a replacement offers the old one back", async ({ box, page, open }) => {
  const old = await box.cairn("remember", "Rent is 900");
  await box.cairn("remember", "Rent is 950", "--replaces", old.id);
  await open("#/home");
  await page
    .getByRole("navigation")
    .getByRole("link", { name: /^personal/ })
    .click();
  await row(page, "Rent is 950").click();
  await button(page, "Forget").click();
  await toast(page, "It had replaced “Rent is 900”.");
  await assertAccessible(page, "forget-replacement");
  await button(page, "Restore the old one").click();
  await toast(page, "Memory restored");
  assert.deepEqual(await box.texts(), ["Rent is 900"]);
});

windowTest("first run says what the chat model costs, and fetches nothing unasked", async ({ box, page, open }) => {
  const said = (name, timestamp) => {
    const turn = { type: "user", uuid: name, sessionId: name, timestamp, message: { role: "user", content: "Hello" } };
    writeIn(box, `.claude/projects/kiln/${name}.jsonl`, `${JSON.stringify(turn)}\n`);
  };
  for (const name of ["one", "two"]) said(name, new Date().toISOString());
  said("old", "2020-01-01T10:00:00Z");
  await open("");
  await button(page, "Get started").click();
  await heading(page, "Choose your Blocks").waitFor();
  await button(page, "Continue").click();
  await page
    .getByText(/A download of .* on disk\. Reading your 2 conversations of the last 90 days will take/)
    .waitFor();
  await assertAccessible(page, "welcome-chat-offer");
  const { models } = await box.cairn("model", "list");
  assert.ok(models.every((model) => model.kind !== "chat" || !(model.progress || model.error)));
});
