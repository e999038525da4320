import assert from "node:assert/strict";
import { settle } from "./settling.js";
import { assertAccessible, button, currentTab, goTo, heading, link, row, toast, windowTest } from "./window.js";

windowTest("with many Blocks in the smallest window, every place stays in view", async ({ box, page, open }) => {
  let last;
  for (let n = 1; n <= 20; n++) last = await box.cairn("block", "create", `customer ${n}`);
  await page.setViewportSize({ width: 780, height: 480 });
  await open("#/home");
  await heading(page, "Home").waitFor();
  await open(`#/blocks/${last.id}`);
  const isInView = (target) =>
    target.evaluate((element) => {
      const { right, bottom } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(right - 8, bottom - 4));
    });
  await heading(page, "customer 20").waitFor();
  const sidebar = page.getByRole("navigation", { name: "Screens" });
  for (const name of ["Home", "customer 20 0 memories", "Settings"])
    assert.ok(await isInView(link(sidebar, name)), name);

  for (const tab of ["Snapshots", "Keys", "Sharing", "Export and import", "Erase"]) {
    await goTo(page, "Vault", tab);
    await currentTab(page, tab).waitFor();
    assert.ok(await isInView(link(page, "Erase")), tab);
    assert.equal(await link(sidebar, "Vault").getAttribute("aria-current"), "page");
  }
  await assertAccessible(page, "many-blocks");
});

windowTest("a change is loaded once, and what changes nothing loads no list", async ({ box, page, open }) => {
  await box.cairn("config", "embedder", "off");
  await box.cairn("remember", "Rent is 900");
  await page.context().grantPermissions(["clipboard-write"]);
  await open("#/blocks");
  await row(page, "Rent is 900").click();
  await settle(page);
  let loads = 0;
  page.on("request", (request) => request.url().includes("/v1/browse") && loads++);

  await page.keyboard.press("c");
  await toast(page, "Copied");
  assert.equal(loads, 0);

  // The feed asks again only once it has dealt with the change.
  const caughtUp = page.waitForRequest("**/v1/changes?*");
  await page.keyboard.press("p");
  await row(page, "Rent is 900").getByLabel("Pinned").waitFor();
  await caughtUp;
  assert.equal(loads, 1);
});

windowTest("a change reloads only what its topic can reach", async ({ box, page, open }) => {
  await box.cairn("config", "embedder", "off");
  await box.cairn("remember", "Rent is 900");
  await open("#/blocks");
  await row(page, "Rent is 900").waitFor();
  let loaded = [];
  page.on("request", (request) => loaded.push(new URL(request.url()).pathname));
  const isPoll = (message) => message.url().includes("/v1/changes?");
  const reloadedBy = async (change) => {
    await settle(page);
    loaded = [];
    const shown = page.waitForResponse(isPoll).then(() => page.waitForRequest(isPoll));
    await change();
    await shown;
    return ["/v1/status", "/v1/browse", "/v1/settings"].filter((path) => loaded.includes(path));
  };

  assert.deepEqual(await reloadedBy(() => box.cairn("remember", "I live in Ghent")), ["/v1/status", "/v1/browse"]);
  await row(page, "I live in Ghent").waitFor();
  const all = await reloadedBy(() => box.cairn("config", "budget", "900"));
  assert.deepEqual(all, ["/v1/status", "/v1/browse", "/v1/settings"]);

  // No model can be downloaded here, so the service's next answer is passed off as progress.
  await page.route(
    "**/v1/changes?*",
    async (route) => {
      await route.fulfill({ json: { ...(await (await route.fetch()).json()), only: "progress" } });
    },
    { times: 1 },
  );
  await reloadedBy(() => box.cairn("config", "budget", "700"));
  assert.deepEqual(await reloadedBy(() => box.cairn("config", "budget", "600")), ["/v1/status"]);
});

windowTest("a passphrase is shown on request, and one that is half repeated says so", async ({ page, open }) => {
  await open("#/keys");
  await button(page, "Set one…").click();
  const first = page.getByLabel("New passphrase", { exact: true });
  await first.fill("correct horse");
  assert.equal(await first.getAttribute("type"), "password");
  await button(page, "Show what is typed").first().click();
  await page.keyboard.type(" staple");
  assert.deepEqual([await first.getAttribute("type"), await first.inputValue()], ["text", "correct horse staple"]);
  await page.getByLabel("New passphrase, again").fill("correct horse");
  await page.getByText("The two differ.").waitFor();
  await assertAccessible(page, "passphrase-shown");
});
