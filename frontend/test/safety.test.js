import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { addMemory, button, row, windowTest } from "./window.js";

const hostile = `<img src=x onerror="document.title='ran'"><script>document.title='ran'</script> <b>payload</b> (.*[`;

windowTest("markup is shown as text wherever it comes from", async ({ box, page, open }) => {
  await box.ingest("personal", { conversation: hostile, speaker: hostile, text: `said ${hostile}` });
  await open();
  await addMemory(page, hostile);
  await page.getByText("Remembered in").waitFor();
  assert.equal(await page.locator(".detail-text").innerText(), hostile);

  await page.getByRole("searchbox").fill(hostile);
  await row(page, "said <img").click();
  assert.equal(await page.locator(".detail-text").innerText(), `said ${hostile}`);
  assert.equal(await page.getByRole("main").locator("img, script, b").count(), 0);
  assert.equal(await page.title(), "Cairn");
});

windowTest("no answer may be cached, and nothing is left in the page's storage", async ({ page, open }) => {
  const policies = new Map();
  page.on("response", (response) => policies.set(new URL(response.url()).pathname, response.headers()));
  await open();
  await addMemory(page, "The spare key is under the pot");
  await page.getByText("Remembered in").waitFor();
  await page.getByRole("searchbox").fill("spare key");
  await page.getByText("1 result").waitFor();

  for (const path of ["/", "/v1/memories", "/v1/recall"]) assert.ok(policies.has(path), path);
  for (const [path, headers] of policies) assert.equal(headers["cache-control"], "no-store", path);
  assert.match(policies.get("/")["content-security-policy"], /default-src 'none'; script-src 'self';/);
  assert.deepEqual(await page.context().storageState({ indexedDB: true }), { cookies: [], origins: [] });
});

windowTest("a waiting client's command survives a shell, and approves it", async ({ box, page, open }) => {
  await open();
  await button(page, "New memory").waitFor();
  const name = "-it's $(echo odd); ok";
  assert.ok((await box.callTool(name, "recall", { query: "anything" })).isError);

  const waiting = page.getByRole("region", { name: "Waiting for approval" });
  const command = await waiting.locator("code").innerText();
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" })
    .trimEnd()
    .split("\n");
  assert.deepEqual(words, ["cairn", "grant", "--", name, "personal", "write"]);
  await box.cairn(...words.slice(1));
  await waiting.waitFor({ state: "detached" });
});
