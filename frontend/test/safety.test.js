import assert from "node:assert/strict";
import { addMemory, button, row, windowTest } from "./window.js";

const hostile = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script> <b>payload</b> (.*[`;

windowTest("markup is shown as text wherever it comes from", async ({ box, page, open }) => {
  const tag = "<b>tag</b>";
  await box.ingest("personal", { conversation: hostile, title: hostile, speaker: hostile, text: `said ${hostile}` });
  await box.cairn("remember", "--core", "--tag", tag, hostile);
  const assertInert = async (shown) => {
    await shown.filter({ hasText: hostile }).first().waitFor();
    assert.equal(await page.locator("#root :is(img:not(.brand img), script, b)").count(), 0);
    assert.equal(await page.title(), "Cairn");
  };

  await open("#/home");
  await assertInert(page.getByRole("link"));
  await page.getByRole("main").getByRole("link", { name: "payload" }).click();
  await page.getByText(`#${tag}`).waitFor();
  await page.keyboard.press("e");
  await page.getByLabel("Text", { exact: true }).fill(`${hostile} <b>again</b>`);
  await button(page, "Save").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await assertInert(page.getByRole("region", { name: "Versions" }));

  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.insertText(hostile);
  await assertInert(row(page, "said <img"));
  await row(page, "said <img").click();
  await assertInert(page.getByRole("article"));

  for (const tab of ["core", "conversations", "memories"]) {
    await open(`#/blocks?tab=${tab}`);
    await page.locator("[aria-current=page]").getByText(tab).waitFor();
    await assertInert(page.getByRole("main"));
  }
  await page.getByRole("searchbox").fill(hostile);
  await row(page, "said <img").click();
  await assertInert(page.getByRole("region", { name: "Details" }).getByText("said"));
});

windowTest("no answer may be cached, and nothing is left in the page's storage", async ({ page, open }) => {
  const policies = new Map();
  page.on("response", (response) => policies.set(new URL(response.url()).pathname, response.headers()));
  await open("#/blocks");
  await addMemory(page, "The spare key is under the pot");
  await page.getByText("Remembered in").waitFor();
  await page.getByRole("searchbox").fill("spare key");
  await page.getByText("1 result").waitFor();

  for (const path of ["/", "/v1/memories", "/v1/browse"]) assert.ok(policies.has(path), path);
  for (const [path, headers] of policies) assert.equal(headers["cache-control"], "no-store", path);
  assert.match(policies.get("/")["content-security-policy"], /default-src 'none'; script-src 'self';/);
  assert.deepEqual(await page.context().storageState({ indexedDB: true }), { cookies: [], origins: [] });
});
