import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { assertAccessible, button, heading, post, row, windowTest } from "./window.js";

windowTest("a stopped service stays stopped until Start is pressed", async ({ box, page, open }) => {
  await box.cairn("remember", "Backups run at night");
  const window = await open("#/blocks");
  await page.getByRole("searchbox").fill("backups");
  await page.getByText("1 result").waitFor();

  await box.cairn("stop");
  await heading(page, "Cairn is not running").waitFor();
  await assertAccessible(page, "stopped");
  // Neither the page's polling nor a search that was under way may start it.
  assert.equal(await post(page, "/v1/recall", { query: "backups" }), 503);
  for (let polls = 0; polls < 3; polls++) {
    assert.equal((await page.waitForResponse("**/v1/changes*")).status(), 503);
  }
  assert.ok(!existsSync(join(box.env.CAIRN_HOME, "run", "socket")));

  await button(page, "Start").click();
  await row(page, "Backups run at night").waitFor();

  // The service is now the window's own, so stopping it ends the window too.
  const ended = once(window.process, "exit");
  await box.cairn("stop");
  assert.deepEqual(await ended, [0, null]);
});

windowTest("a draft outlasts the service, and saving it starts one", async ({ box, page, open }) => {
  await box.cairn("status");
  await open("#/blocks");
  await button(page, "New memory").click();
  await page.keyboard.type("Written while it stopped");
  await box.cairn("stop");
  await page.getByText("Cairn is not running").waitFor();
  await page.keyboard.press("Enter");
  await row(page, "Written while it stopped").waitFor();
});

windowTest("a vault that cannot be opened is explained, and Retry opens it", async ({ box, page, open }) => {
  await box.cairn("remember", "Still here");
  const { vault } = await box.cairn("status");
  await box.cairn("stop");
  const sound = readFileSync(vault.path);
  writeFileSync(vault.path, Buffer.alloc(sound.length, 0x55));
  const refusal = await box.cairn("list").catch((error) => error.stderr);

  await open("#/blocks");
  await heading(page, "The vault cannot be opened").waitFor();
  const [message, hint] = await page.getByRole("alert").locator("p").allInnerTexts();
  assert.ok(message && refusal.includes(message), `"${message}" is not in "${refusal}"`);
  assert.match(hint, /^“Restore the latest snapshot” puts back a snapshot/);
  await assertAccessible(page, "failed");

  writeFileSync(vault.path, sound);
  await button(page, "Retry").click();
  await row(page, "Still here").waitFor();
});

windowTest("a missing model and a key file are both shown", async ({ box, page, open }) => {
  box.env.CAIRN_MODELS = join(box.folder, "no models");
  await box.cairn("remember", "Words alone still find this");
  await open("#/blocks");
  await button(page, "Search by words only").waitFor();
  await assertAccessible(page, "warnings");

  await button(page, "No passphrase is set").click();
  const shown = await page.getByRole("dialog").innerText();
  const { warnings } = await box.cairn("status");
  assert.equal(warnings.length, 4);
  for (const warning of warnings) assert.ok(shown.includes(warning.slice(0, 30)), warning);
  assert.match(shown, /Settings › Models/);
  assert.doesNotMatch(shown, /cairn model/);
  await assertAccessible(page, "status");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
});

windowTest("the model's download shows its progress", async ({ t, box, page, open }) => {
  // A hub that sends a little more for as long as it is read, and so never ends.
  const hub = createServer((_, response) => {
    const drip = setInterval(() => response.write(Buffer.alloc(1)), 50);
    response.on("close", () => clearInterval(drip));
  });
  await once(hub.listen(0, "127.0.0.1"), "listening");
  t.after(() => hub.close());
  Object.assign(box.env, {
    CAIRN_MODELS: join(box.folder, "models"),
    HF_HUB_OFFLINE: "0",
    HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`,
  });
  await open("#/blocks");
  await page.getByRole("progressbar", { name: "Getting the search model" }).waitFor();
  await page.waitForFunction(() => document.querySelector("progress").value > 0);
  await assertAccessible(page, "downloading");
});
