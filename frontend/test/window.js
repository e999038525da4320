import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import { launchChromium } from "../scripts/chromium.js";
import { Sandbox } from "./sandbox.js";
import { settle, settleBefore, settleSteps } from "./settling.js";

// The tests, the browser and the service share a zone in which it is about noon, so that no test meets the end of a day.
const hoursWest = new Date().getUTCHours() - 12;
process.env.TZ = `Etc/GMT${hoursWest < 0 ? "" : "+"}${hoursWest}`;

const account = new Sandbox();
const browser = await launchChromium(account.env);
after(async () => {
  await browser.close();
  await account.remove();
});

/**
 * Declares a test with a vault and a page of its own. `open` starts `cairn ui` and loads the page, at an address such as "#/review".
 * Each step waits until the page has finished with the last. A script error, a breach of the content policy or a request to another origin fails the test.
 */
export function windowTest(name, body) {
  test(name, async (t) => {
    const box = new Sandbox();
    const viewport = { width: 1160, height: 740 };
    const page = await browser.newPage({ viewport, locale: "en-GB", timezoneId: process.env.TZ });
    await settleSteps(page);
    settleBefore(box, ["typing", "callTool"], () => page);
    t.after(async () => {
      await page.context().close();
      await box.remove();
    });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    let server;
    const open = async (address = "") => {
      const signedIn = server !== undefined;
      server ??= await box.serveInterface();
      page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
      await page.goto(`${signedIn ? `${server.url}/` : server.link}${address}`);
      // The page that signs in comes first, and takes no keys.
      await page.locator("#root > *").first().waitFor({ state: "attached" });
      return server;
    };
    await body({ t, box, page, open });
    assert.deepEqual(faults, []);
  });
}

export const row = (page, text) => page.getByRole("listbox").getByRole("option").filter({ hasText: text });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name, exact: true });
export const heading = (page, name) => page.getByRole("heading", { name, exact: true });

/** Presses a row of the sidebar, and then perhaps one of its tabs. */
export async function goTo(page, place, tab) {
  await link(page.getByRole("navigation", { name: "Screens" }), place).click();
  if (tab) await link(page.getByRole("main"), tab).click();
}

export const currentTab = (page, name) => link(page.getByRole("main"), name).and(page.locator("[aria-current=page]"));

/** Waits for a toast that has this text. */
export const toast = (page, text) => page.getByRole("region", { name: "Notifications" }).getByText(text).waitFor();

/** Calls a route from the page, which alone is signed in, and returns the answer's status. */
export function post(page, path, body) {
  const init = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return page.evaluate(async ([path, init]) => (await fetch(path, init)).status, [path, init]);
}

/** Reads a route from the page. */
export const get = (page, path) => page.evaluate(async (path) => (await fetch(path)).json(), path);

export async function addMemory(page, text) {
  await button(page, "New memory").click();
  await page.getByLabel("Text", { exact: true }).fill(text);
  await button(page, "Remember").click();
}

/** Runs axe on the screen in both themes, wide and narrow, and takes a screenshot of each. */
export async function assertAccessible(page, screen) {
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ["dark", 900],
    ["light", 1160],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 740 });
    await settle(page);
    const { violations, passes } = await page.evaluate(() => window.axe.run({ preload: false }));
    const found = violations.flatMap((rule) => rule.nodes.map((node) => `${node.html}: ${node.failureSummary}`));
    assert.deepEqual(found, [], `${screen}, ${colorScheme}`);
    assert.ok(passes.some((rule) => rule.id === "color-contrast"));
    await screenshot(page, `${screen}-${colorScheme}`);
  }
}

/** Saves the page as NAME.png, if SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), caret: "initial" });
}
