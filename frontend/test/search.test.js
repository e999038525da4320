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
  await open();
  await row(page, "Sourdough").waitFor();
  await page.keyboard.type("what stores our invoices?");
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
  await open();
  await link(page, "work 2 memories").click();
  await page.getByRole("searchbox").fill("postgres");
  await page.getByText("3 results").waitFor();
  assert.deepEqual(await page.getByRole("listbox").locator("mark").allInnerTexts(), Array(3).fill("Postgres"));
  await assertAccessible(page, "search");

  const details = page.getByRole("region", { name: "Details" });
  await page.keyboard.press("ArrowDown");
  await details.getByRole("heading", { name: "Message" }).waitFor();
  await row(page, "logical replication").click();
  assert.doesNotMatch(await details.innerText(), /logical replication/);
  await button(page, "Show all").click();
  assert.match(await details.innerText(), /logical replication/);

  await page.getByRole("radio", { name: "Messages" }).check();
  await page.getByText("2 results").waitFor();
  assert.equal(await row(page, "billing").count(), 0);
  await page.getByRole("radio", { name: "Memories" }).check();
  await page.getByText("1 result").waitFor();
  assert.equal(await row(page, "billing").count(), 1);
});
