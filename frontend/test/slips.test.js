import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertAccessible, button, currentTab, goTo, heading, link, row, toast, windowTest } from "./window.js";

windowTest("a slip of the hand acts on nothing more than was meant", async ({ box, page, open }) => {
  await box.cairn("config", "embedder", "off");
  const texts = ["Invoices go out on the first", "Deploys freeze on Fridays", "Tabs, not spaces", "Rent is 900"];
  for (const text of texts.toReversed()) await box.cairn("remember", text);
  await open("#/blocks");

  // The second click comes once the next memory has taken the first one's place.
  const { x, y } = await button(page, "Forget").boundingBox();
  await page.mouse.click(x + 5, y + 5);
  await toast(page, "Memory forgotten");
  await page.getByRole("region", { name: "Details" }).getByText(texts[1]).waitFor();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.deepEqual(await box.texts(), texts.slice(1));

  await page.keyboard.press("ControlOrMeta+k");
  for (const [typed, offered] of Object.entries({ get: 0, for: 0, forg: 1 })) {
    await page.getByRole("combobox").fill(typed);
    assert.equal(await row(page, "Commands: Forget").count(), offered, typed);
  }
  await page.keyboard.press("Escape");

  await row(page, "Deploys").click();
  for (const key of ["Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowUp"]) await page.keyboard.press(key);
  await heading(page, "2 selected").waitFor();
  await page.keyboard.type("gk");
  await currentTab(page, "Keys").waitFor();
  await page.goBack();
  await row(page, "Deploys").click();
  await page.keyboard.type("gx");
  await currentTab(page, "Export and import").waitFor();
});

windowTest("screens keep their place, and the Block that one came from", async ({ box, page, open }) => {
  await box.cairn("config", "embedder", "off");
  await box.cairn("block", "create", "work");
  await box.cairn("remember", "--block", "work", "We chose Postgres");
  await open("#/home");
  await link(page, "work 1 memory").click();
  await goTo(page, "Explore", "Timeline");
  await page.locator(".timeline-row").getByText("We chose Postgres").waitFor();
  await page.getByLabel("Day").fill("2021-03-04");
  await link(page, "Preview").click();
  await page.getByLabel("Ask as a tool would").fill("which database?");
  await page.getByRole("button", { name: /^Size/ }).click();
  await page.getByRole("menuitemradio", { name: "200 tokens" }).click();
  await link(page, "Home").click();
  await button(page, "New memory").click();
  assert.equal(await page.getByLabel("Block", { exact: true }).inputValue(), "work");
  await page.keyboard.press("Escape");
  await page.goBack();
  await button(page, "Size: 200 tokens").waitFor();
  assert.equal(await page.getByLabel("Ask as a tool would").inputValue(), "which database?");
  await page.goBack();
  assert.equal(await page.getByLabel("Day").inputValue(), "2021-03-04");
});

windowTest("an export that is empty or badly guarded is refused, in plain words", async ({ box, page, open }) => {
  await box.cairn("remember", "Rent is 900");
  await open("#/bundles");
  await page.getByLabel("Visibility").selectOption("Public");
  await button(page, "Export…").click();
  await page.getByRole("alert").getByText("no memory or message matches").waitFor();

  await page.route("**/machine/exports", (route) => route.abort());
  await button(page, "Export…").click();
  await page.getByRole("alert").getByText("The connection to Cairn was cut.").waitFor();

  await page.getByLabel("Encryption").selectOption("Passphrase");
  for (const label of ["Passphrase", "Passphrase, again"]) await page.getByLabel(label, { exact: true }).fill("x");
  await page.getByText("At least 8 characters.").waitFor();
  assert.ok(await button(page, "Export…").isDisabled());
  await assertAccessible(page, "export-short");
});

windowTest("a double click settles one conflict, and Back finds the Graph's selection", async ({ box, page, open }) => {
  await box.addSampleData();
  await open("#/review");
  const before = await page.locator(".conflict").count();
  const { x, y } = await page.getByRole("button", { name: "Keep the later" }).first().boundingBox();
  await page.mouse.click(x + 5, y + 5);
  await toast(page, "Kept the later one");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  assert.equal(await page.locator(".conflict").count(), before - 1);

  await goTo(page, "Explore", "Graph");
  await page.getByRole("button", { name: /^Tollgate/ }).click();
  await goTo(page, "Home");
  await page.goBack();
  await heading(page, "Tollgate").waitFor();
});

windowTest("search by words only gives the chosen model back when it is switched off", async ({ box, page, open }) => {
  const chosen = async () => (await box.cairn("config")).settings.find(({ key }) => key === "embedder").value;
  await box.cairn("config", "embedder", "all-MiniLM-L6-v2");
  await open("#/settings?tab=models");
  const wordsOnly = page.getByRole("switch", { name: "Search by words only" });
  await wordsOnly.click();
  assert.equal(await chosen(), "off");
  await wordsOnly.click();
  assert.equal(await chosen(), "all-MiniLM-L6-v2");
});

windowTest("notes that wait in the inbox can be forgotten", async ({ box, page, open }) => {
  writeFileSync(join(box.folder, "kiln.md"), "- The kiln is serviced in March\n");
  await box.cairn("ingest", "kiln.md");
  await open("#/inbox");
  await link(page, "Edit or forget…").click();
  await button(page, "Forget").click();
  await goTo(page, "Inbox");
  await heading(page, "Nothing to sort").waitFor();
});
