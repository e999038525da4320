import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { grantsOf } from "./account.js";
import { assertAccessible, button, heading, link, screenshot, windowTest } from "./window.js";

const blocksWith = (url, token) => fetch(`${url}/v1/blocks`, { headers: { Authorization: `Bearer ${token}` } });

windowTest("a token is shown once, replaced and revoked", async ({ box, page, open }) => {
  const { url } = await box.cairn("http", "on", "--port", "0");
  const shownToken = async (picture) => {
    await heading(page, "The token of my-agent").waitFor();
    const token = await page.getByText(/^cairn_tk_/).textContent();
    if (picture) await assertAccessible(page, picture);
    await button(page, "Done").click();
    return token;
  };
  const choose = async (action) => {
    await button(page, "Token of my-agent").click();
    await page.getByRole("menu").getByText(action).click();
  };
  await open("#/clients");

  await button(page, "New token").click();
  await page.getByLabel("Client", { exact: true }).fill("my-agent");
  await page.getByRole("radio", { name: "Read only" }).check();
  await assertAccessible(page, "token-new");
  await button(page, "Create").click();
  const first = await shownToken("token-shown");
  assert.deepEqual(await grantsOf(box, "my-agent"), ["personal:read"]);
  assert.equal((await blocksWith(url, first)).status, 200);
  assert.doesNotMatch(await page.content(), /cairn_tk_/);

  await choose("Replace…");
  await button(page, "Replace").click();
  const second = await shownToken();
  assert.equal((await blocksWith(url, first)).status, 401);
  assert.equal((await blocksWith(url, second)).status, 200);

  await box.cairn("http", "off");
  await link(page, "the HTTP port").waitFor();
  await assertAccessible(page, "tokens");
  await box.cairn("http", "on");
  await choose("Revoke");
  await button(page, "Token of my-agent").waitFor({ state: "detached" });
  assert.equal((await blocksWith(url, second)).status, 401);
});

windowTest(
  "the OpenMemory port is opened in Settings, and its client is asked about",
  async ({ t, box, page, open }) => {
    const other = createServer().listen(0, "127.0.0.1");
    t.after(() => other.close());
    await once(other, "listening");
    await open("#/settings?tab=ports");
    const toggle = page.getByRole("switch", { name: "Answer in OpenMemory’s place" });
    const moveTo = async (number) => {
      await page.getByLabel("Port for OpenMemory").fill(String(number));
      const saved = page.waitForResponse("**/v1/ports/openmemory");
      await page.keyboard.press("Enter");
      await saved;
    };

    await moveTo(other.address().port);
    assert.equal((await box.cairn("openmemory")).port, other.address().port);
    await toggle.click();
    await page.getByText("is taken by another program").waitFor();
    await moveTo(0);
    await toggle.click();
    await page.getByText("/mcp/CLIENT/sse/USER").waitFor();
    await assertAccessible(page, "ports");

    const { url } = await box.cairn("openmemory");
    const list = async () => {
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "list_memories" } });
      const init = { method: "POST", headers: { "Content-Type": "application/json" }, body };
      return (await (await fetch(`${url}/mcp/cursor/http/ada`, init)).json()).result.content[0].text;
    };
    assert.match(await list(), /^Error/);
    await page.getByText("Cursor (OpenMemory) asks to use your memory").waitFor();
    await button(page, "Allow").click();
    await page.getByText("Cursor (OpenMemory) can use personal").waitFor();
    assert.equal(await list(), "[]");

    await toggle.click();
    await page.getByText("/mcp/CLIENT/sse/USER").waitFor({ state: "detached" });
    await assert.rejects(list());
  },
);

windowTest("the API's documentation can be read with nothing else loaded", async ({ box, page }) => {
  const { url } = await box.cairn("http", "on", "--port", "0");
  const loaded = [];
  page.on("request", (request) => loaded.push(request.url()));
  await page.goto(url);
  await assertAccessible(page, "api-docs");
  await link(page, "POST /v1/recall").click();
  assert.equal(await page.locator(":target").textContent(), "POST /v1/recall");
  await screenshot(page, "api-docs-route");
  assert.deepEqual(loaded, [`${url}/`, `${url}/docs`]);
});
