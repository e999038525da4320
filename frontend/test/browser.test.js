import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { windowTest } from "./window.js";

const sidebar = (page) => page.getByRole("navigation").first();

windowTest("the link of cairn ui signs in one tab, which can be reloaded", async ({ page, open }) => {
  const server = await open("#/timeline");
  await sidebar(page).waitFor();
  assert.equal(new URL(page.url()).search, "", "the token stays in the address");
  await page.reload();
  await sidebar(page).waitFor();

  const other = await page.context().browser().newPage();
  await other.goto(server.link);
  await other.getByText("a link works only once").waitFor();
  assert.equal(await sidebar(other).count(), 0);
  await other.close();
});

windowTest("cairn demo shows sample data, and leaves nothing behind", async ({ box, page }) => {
  const demo = await box.serveInterface("demo");
  await page.goto(`${demo.link}#/timeline`);
  await sidebar(page).getByText("tidewatch").waitFor();
  assert.ok(existsSync(demo.home));

  demo.process.kill("SIGHUP");
  assert.deepEqual(await once(demo.process, "exit"), [0, null]);
  assert.ok(!existsSync(dirname(demo.home)), "the sample vault is still there");
  assert.ok(!existsSync(box.env.CAIRN_HOME), "the user's own vault was touched");
});
