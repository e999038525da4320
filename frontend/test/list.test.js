import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertAccessible, button, heading, link, post, row, windowTest } from "./window.js";

const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};
const told = (page, text) => page.getByRole("region", { name: "Notifications" }).getByText(text).waitFor();
const status = (page, text) => page.locator(".list-status").getByText(text, { exact: true }).waitFor();

windowTest("a long list draws only what is in view, and is entered anywhere", async ({ box, page, open }) => {
  const file = join(box.folder, "shelves.csv");
  writeFileSync(file, `text\n${Array.from({ length: 450 }, (_, i) => `Shelf ${i + 1} is labelled\n`).join("")}`);
  await box.cairn("config", "embedder", "off");
  await box.cairn("ingest", "--block", "personal", file);
  await open("#/blocks");
  await row(page, "Shelf 450 is").waitFor();
  await press(page, "End");
  await row(page, "Shelf 1 is").waitFor();
  assert.ok((await row(page, "Shelf").count()) < 40);

  // The cursor stays on its memory when another arrives above it.
  await press(page, "ArrowUp");
  await box.cairn("remember", "A new shelf has arrived");
  await status(page, "451 memories");
  await page
    .getByRole("option", { selected: true })
    .and(page.locator("[aria-posinset='450']"))
    .getByText("Shelf 2 is")
    .waitFor();

  await press(page, "Shift+Home");
  await heading(page, "450 selected").waitFor();
  await press(page, "Delete");
  await told(page, "450 memories forgotten");
  assert.deepEqual(await box.texts(), ["Shelf 1 is labelled"]);
  await button(page, "Undo").click();
  await status(page, "451 memories");
});

windowTest("filters narrow both the list and a search", async ({ box, page, open }) => {
  await box.cairn("grant", "editor", "personal", "write");
  await box.callTool("editor", "remember", { text: "The oven runs hot", type: "fact", tags: ["kitchen"] });
  await box.cairn("remember", "--type", "task", "--tag", "kitchen", "Clean the oven");
  await box.cairn("forget", (await box.cairn("remember", "The oven code is amber")).id);
  await open("#/blocks");
  await status(page, "2 memories");
  await post(page, "/v1/memories", {
    text: "Bought the oven",
    type: "event",
    pinned: true,
    valid_from: new Date(2021, 2, 4, 23, 30).toISOString(),
  });
  await status(page, "3 memories");

  const choose = async (menu, item) => {
    await button(page, menu).click();
    await page.getByRole("menu").getByText(item, { exact: true }).click();
  };
  const assertShown = async (...texts) => {
    for (const [query, noun] of [
      ["", "memor"],
      ["oven", "result"],
    ]) {
      await page.getByRole("searchbox").fill(query);
      await page.locator(".list-status").getByText(`${texts.length} ${noun}`).waitFor();
      for (const text of texts) await row(page, text).waitFor();
    }
    await page.getByRole("searchbox").fill("");
    await button(page, "Clear the filters").click();
    await status(page, "3 memories");
  };
  await button(page, "Type").click();
  await assertAccessible(page, "filter");
  await press(page, "t", "Enter");
  await assertShown("Clean the oven");
  await choose("Tag", "#kitchen");
  await assertShown("Clean the oven", "runs hot");
  await choose("Client", "editor");
  await assertShown("runs hot");
  await choose("Date", "Last 7 days");
  await assertShown("Clean the oven", "runs hot");
  await choose("Date", "Between two dates…");
  await page.getByLabel("First day").fill("2021-03-04");
  await page.getByLabel("Last day").fill("2021-03-04");
  await button(page, "Filter").click();
  await assertShown("Bought the oven");
  await choose("State", "Forgotten");
  await assertShown("amber");
  await choose("State", "Pinned");
  await assertShown("Bought the oven");
});

windowTest(
  "several memories are pinned, tagged and moved by keyboard, and each is undone",
  async ({ box, page, open }) => {
    await box.cairn("block", "create", "work");
    for (const text of ["Tabs, not spaces", "Deploys freeze on Fridays", "Invoices go out on the first"])
      await box.cairn("remember", text);
    const marks = async () =>
      (await box.cairn("list")).memories.map(({ pinned, tags = [] }) =>
        [pinned && "pin", ...tags].filter(Boolean).join(),
      );
    await open("#/blocks");
    await row(page, "Tabs").waitFor();
    const selectTwo = async () => {
      await page.getByRole("option", { selected: true }).first().waitFor();
      await press(page, "Home", "x", "j", "x");
      await heading(page, "2 selected").waitFor();
    };
    await selectTwo();
    await assertAccessible(page, "bulk");
    await press(page, "p");
    await told(page, "2 memories pinned");
    await selectTwo();
    await page.keyboard.type("tops\n");
    await told(page, "2 memories tagged");
    assert.deepEqual(await marks(), ["pin,ops", "pin,ops", ""]);

    await selectTwo();
    await press(page, "m");
    await assertAccessible(page, "move");
    await page.keyboard.type("wo\n");
    await told(page, "2 memories moved to work");
    assert.deepEqual(await box.texts(), ["Tabs, not spaces"]);

    await press(page, "ControlOrMeta+z");
    await link(page, "work 0 memories").waitFor();
    await press(page, "ControlOrMeta+z");
    await row(page, "#ops").first().waitFor({ state: "detached" });
    await press(page, "ControlOrMeta+z");
    await page.getByRole("img", { name: "Pinned" }).first().waitFor({ state: "detached" });
    assert.deepEqual(await marks(), ["", "", ""]);
  },
);

windowTest("a Block's core, summary and settings reach its tools", async ({ box, page, open }) => {
  await box.cairn("block", "create", "work");
  const context = async () => (await box.cairn("recall", "")).context;
  await open("#/blocks?tab=core");
  await button(page, "Add to core").click();
  await page.keyboard.type("I write Go and TypeScript");
  await button(page, "Add").click();
  await link(page, "I write Go and TypeScript").waitFor();
  await button(page, "Edit the summary").click();
  await page.keyboard.type("A programmer who bakes.");
  await press(page, "ControlOrMeta+Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  const [{ core_tokens }] = (await box.cairn("block", "list")).blocks;
  assert.ok(core_tokens > 0);
  assert.equal(await page.getByRole("meter").getAttribute("aria-valuenow"), String(core_tokens));
  assert.match(await context(), /I write Go.*who bakes/s);
  await assertAccessible(page, "core");
  await button(page, "Take out of core").click();
  await page.getByText("0 of 240 tokens", { exact: true }).waitFor();
  assert.doesNotMatch(await context(), /I write Go/);

  await press(page, "4");
  await page.getByLabel("Name").fill("Work");
  await press(page, "Enter");
  await told(page, "There is already a Block named");
  await page.getByLabel("Name").fill("home");
  await press(page, "Enter");
  await heading(page, "home").waitFor();
  await page.getByRole("switch", { name: "Attach everywhere" }).click();
  await page.getByRole("switch", { checked: true }).waitFor();
  await assertAccessible(page, "block-settings");

  await button(page, "Delete…").click();
  await button(page, "Delete the Block").click();
  await told(page, 'Deleted the Block "home"');
  await button(page, "Undo").click();
  await link(page, "home 1 memory").waitFor();
  assert.equal((await box.cairn("block", "list")).blocks.find((block) => block.name === "home").everywhere, true);
});
