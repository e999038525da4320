import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { assertAccessible, button, link, windowTest } from "./window.js";

const setting = async (box, key) => (await box.cairn("config", key)).value;
const chosen = (page, name) => page.getByRole("radio", { name, exact: true, checked: true }).waitFor();

windowTest("settings take effect, and a bad value is refused with its reason", async ({ box, page, open }) => {
  await open("#/settings");
  const budget = page.getByLabel("For each recall");
  await budget.fill("lots");
  await budget.press("Enter");
  await page.getByRole("alert").getByText("is not a whole number").waitFor();
  await assertAccessible(page, "settings");
  await budget.fill("1200");
  await budget.press("Enter");
  await page.getByRole("alert").waitFor({ state: "detached" });

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByLabel("Dark").click();
  await chosen(page, "Dark");
  const dark = await background();
  assert.notEqual(dark, light);
  await page.reload();
  await chosen(page, "Dark");
  assert.equal(await background(), dark);
  await page.getByLabel("System").click();
  await chosen(page, "System");
  assert.equal(await background(), light);
  assert.equal(await setting(box, "budget"), "1200");

  await link(page, "Curator").click();
  await page.getByRole("switch", { name: "Pause the curator" }).click();
  await page.getByRole("switch", { name: "Pause the curator", checked: true }).waitFor();
  assert.equal(await setting(box, "curator-paused"), "true");
  await assertAccessible(page, "settings-curator");

  await link(page, "Privacy").click();
  await page.getByLabel("Remove", { exact: true }).click();
  await chosen(page, "Remove");
  await box.cairn("remember", "Write to ines@larkmoor.org");
  assert.deepEqual(await box.texts(), ["Write to [redacted:email]"]);
  await assertAccessible(page, "settings-privacy");
});

windowTest(
  "the multilingual model is suggested, and its download can be followed and cancelled",
  async ({ t, box, page, open }) => {
    // A hub that sends a little more for as long as it is read, and so never ends.
    const hub = createServer((_, response) => {
      const drip = setInterval(() => response.write(Buffer.alloc(1)), 50);
      response.on("close", () => clearInterval(drip));
    });
    await once(hub.listen(0, "127.0.0.1"), "listening");
    t.after(() => hub.close());
    box.env.CAIRN_MODELS = join(box.folder, "models");
    box.env.HF_ENDPOINT = `http://127.0.0.1:${hub.address().port}`;
    const towns = ["Graz", "Linz", "Wien", "Bern", "Köln", "Bonn"];
    await box.ingest(
      "personal",
      ...towns.map((town) => ({
        text: `Meine Schwester wohnt seit dem Sommer nicht mehr in ${town}, und sie ist sehr froh`,
      })),
    );
    await open("#/settings?tab=models");

    await page.getByText("of your text is not in English").waitFor();
    await page.getByRole("button", { name: /^Get .*languages/ }).click();
    const bar = page.getByRole("progressbar", { name: /languages/ });
    await page.waitForFunction((bar) => bar.value > 0, await bar.elementHandle());
    await assertAccessible(page, "settings-models");
    await page.getByRole("button", { name: /^Cancel/ }).click();
    await bar.waitFor({ state: "detached" });
    assert.equal(await setting(box, "embedder"), "default");
    await page.getByText("downloaded so far").waitFor();
    await assertAccessible(page, "settings-models-kept");
    await page.getByRole("button", { name: /^Remove .*languages/ }).click();
    await button(page, "Remove").click();
    await page.getByText("downloaded so far").waitFor({ state: "detached" });
    await page
      .getByRole("button", { name: /^Show \d+ more$/ })
      .last()
      .click();
    await page.getByText("SmolLM2 135M").waitFor();
  },
);

windowTest("an endpoint's true state is shown, and it can be tried again", async ({ t, box, page, open }) => {
  let down = true;
  const server = createServer((request, response) => {
    request.resume();
    response.statusCode = down ? 401 : 200;
    response.end(JSON.stringify({ choices: [{ message: { content: "Bananas" } }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  box.env.CAIRN_CURATOR = "auto";
  box.env.CAIRN_MODELS = join(box.folder, "no models");
  await box.cairn("block", "create", "work");
  await box.cairn("config", "endpoint-url", `http://127.0.0.1:${server.address().port}/v1`);
  await box.cairn("config", "endpoint-model", "llama3");
  await box.cairn("config", "--block", "work", "endpoint", "on");
  await box.ingest("work", { text: "We chose Postgres for billing." });
  await open("#/home");
  await page.getByText("Held up", { exact: true }).waitFor();
  await page.getByText("llama3 on your server for work, and rules for the rest").waitFor();
  await assertAccessible(page, "home-endpoint");

  await open("#/settings?tab=curator");
  down = false;
  await button(page, "Try again").click();
  await page.getByText("llama3 on your server failed its self-test").waitFor();
  await page.getByText("Up to date. It uses rules.").waitFor();
  await assertAccessible(page, "settings-endpoint");
});
