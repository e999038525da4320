import assert from "node:assert/strict";
import { assertAccessible, button, heading, link, row, windowTest } from "./window.js";

async function fill(box) {
  await box.cairn("block", "create", "work");
  await box.cairn("remember", "Sourdough needs twelve hours to rise");
  await box.cairn("remember", "--block", "work", "We chose Postgres for billing");
  await box.cairn("remember", "--block", "work", "Standup is at half past nine");
  const preamble = "Here is a long account of the week, most of which is beside the point. ".repeat(100);
  await box.ingest(
    "work",
    { conversation: "upgrade", id: "1", text: "Can we upgrade Postgres without downtime?" },
    { conversation: "upgrade", id: "2", role: "assistant", text: `${preamble}Use logical replication for Postgres.` },
  );
  await box.cairn("wait");
}

windowTest("search goes by meaning, and stays in its Block until widened", async ({ box, page, open }) => {
  await fill(box);
  await open("#/blocks");
  await row(page, "Sourdough").waitFor();
  await page.keyboard.type("/what stores our invoices?");
  await heading(page, "Nothing matches").waitFor();
  await assertAccessible(page, "no-results");

  await button(page, "Search all Blocks").click();
  await row(page, "We chose Postgres for billing").getByText("work").waitFor();
  await button(page, "Clear the search").click();
  await row(page, "Sourdough").waitFor();
  assert.equal(await row(page, "Postgres").count(), 0);
});

windowTest("search finds messages too, and shows where they match", async ({ box, page, open }) => {
  await fill(box);
  await open("#/blocks");
  await link(page, "work 2 memories").click();
  await page.getByRole("searchbox").fill("postgres");
  await page.getByText("3 results").waitFor();
  assert.deepEqual(await page.getByRole("listbox").locator("mark").allInnerTexts(), Array(3).fill("Postgres"));
  await assertAccessible(page, "search");

  await button(page, "Everything").click();
  await page.getByRole("menuitemradio", { name: "Messages" }).click();
  await page.getByText("2 results").waitFor();
  assert.equal(await row(page, "billing").count(), 0);

  await row(page, "for Postgres.").click();
  await link(page, "Show in its conversation").click();
  const wanted = page.locator("article[aria-current]");
  assert.doesNotMatch(await wanted.innerText(), /logical replication/);
  await button(page, "Show all").click();
  assert.match(await wanted.innerText(), /logical replication/);

  await page.goBack();
  await page.getByText("2 results").waitFor();
  assert.equal(await page.getByRole("searchbox").inputValue(), "postgres");
});

windowTest("the palette finds memories, runs commands and lists the shortcuts", async ({ box, page, open }) => {
  await fill(box);
  await open("#/home");
  const ask = async (text) => {
    await page.keyboard.press("ControlOrMeta+k");
    await page.keyboard.type(text);
  };
  await heading(page, "Learnt lately").waitFor();
  await ask("standup");
  await row(page, "half past nine").waitFor();
  await assertAccessible(page, "palette");
  await page.keyboard.press("Enter");
  await page.getByRole("main").getByText("Standup is at half past nine").waitFor();
  assert.doesNotMatch(page.url(), /standup/i);

  await ask("forget\n");
  await page.getByText("Memory forgotten").waitFor();
  assert.deepEqual(await box.texts("work"), ["We chose Postgres for billing"]);

  await page.keyboard.type("gr");
  await heading(page, "Review").waitFor();
  await ask("Quillwort grows by the pond");
  await row(page, "Remember “Quillwort").click();
  await button(page, "Remember").click();
  await page.getByText("Remembered in personal").waitFor();
  assert.ok((await box.texts()).includes("Quillwort grows by the pond"));

  await page.keyboard.press("?");
  await page.getByRole("dialog").getByRole("listitem").filter({ hasText: "ReviewGR" }).waitFor();
  await assertAccessible(page, "shortcuts");
});
