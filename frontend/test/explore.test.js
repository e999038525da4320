import assert from "node:assert/strict";
import { hurriedly } from "./settling.js";
import { assertAccessible, button, heading, link, post, windowTest } from "./window.js";

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toLocaleDateString("en-CA");
const choose = async (page, menu, item) => {
  await page.getByRole("button", { name: new RegExp(`^${menu}:`) }).click();
  await page.getByRole("menu").getByText(item, { exact: true }).click();
};

windowTest("the timeline goes back to what held then, and on to its preview", async ({ box, page, open }) => {
  await box.addSampleData();
  await open("#/timeline");
  const entry = (text) => page.locator(".timeline-row", { has: page.locator(".timeline-text", { hasText: text }) });
  await entry("runs on Heroku")
    .getByText(/^Replaced on .* by: Ledgerline runs on Kubernetes/)
    .waitFor();
  assert.equal(await entry("office wifi").count(), 0, "a forgotten memory is listed");

  await page.getByLabel("Day").fill(daysAgo(120));
  await entry("runs on Heroku")
    .getByText(/^Until .*, then: Ledgerline runs on Kubernetes/)
    .waitFor();
  assert.equal(await entry("runs on Kubernetes").count(), 0);
  const slider = page.getByRole("slider", { name: "Time" });
  await slider.press("ArrowRight");
  assert.equal(await page.getByLabel("Day").inputValue(), daysAgo(119));
  await slider.press("End");
  await entry("runs on Kubernetes").waitFor();
  const { width } = await slider.boundingBox();
  await slider.click({ position: { x: 0.62 * width, y: 20 } });
  await entry("Refunds above").waitFor({ state: "detached" });
  await assertAccessible(page, "timeline");

  await page.getByRole("radio", { name: "Ended" }).check();
  await entry("runs on Kubernetes").waitFor({ state: "detached" });
  await entry("runs on Heroku").waitFor();

  await page.getByLabel("Day").fill(daysAgo(120));
  await link(page, "Ask on this day").click();
  await page.getByLabel("Ask as a tool would").fill("where does Ledgerline run?");
  const context = page.getByRole("region", { name: "Context" });
  await context.getByText("runs on Heroku").waitFor();
  await choose(page, "When", "Now");
  await context.getByText("runs on Kubernetes").waitFor();
  assert.doesNotMatch(await context.innerText(), /Ledgerline runs on Heroku/);
});

windowTest("the graph is explored by pointer and by keyboard", async ({ box, page, open }) => {
  await box.addSampleData();
  await open("#/graph");
  const graph = page.getByRole("application", { name: "Graph" });
  const panel = page.getByRole("complementary", { name: "People, things and links" });
  const node = (name) => graph.locator(".entity", { has: page.locator(`title:text-is("${name}")`) });
  const middleOf = async (name) => {
    const { x, y, width, height } = await node(name).boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  const apart = async () => {
    const [a, b] = [await middleOf("Ledgerline"), await middleOf("Tollgate")];
    return Math.hypot(a.x - b.x, a.y - b.y);
  };
  const drawn = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  await node("Ledgerline").waitFor();
  await assertAccessible(page, "graph");
  const [dots, labels] = [await graph.locator("g.memory").count(), await graph.locator("text.memory").count()];
  assert.ok(labels > dots / 2, `${labels} of ${dots} memories have a label`);

  const [before, distance] = [await middleOf("Ledgerline"), await apart()];
  await page.mouse.move(before.x, before.y);
  await page.mouse.down();
  await page.mouse.move(before.x + 40, before.y + 30, { steps: 3 });
  await page.mouse.up();
  await drawn();
  const after = await middleOf("Ledgerline");
  assert.deepEqual([after.x - before.x, after.y - before.y].map(Math.round), [40, 30]);
  assert.equal(await heading(panel, "Ledgerline").count(), 0, "a drag selects");
  const transform = await node("Tollgate").getAttribute("transform");
  await page.mouse.wheel(0, -100);
  await node("Tollgate")
    .and(page.locator(`:not([transform="${transform}"])`))
    .waitFor();
  assert.ok((await apart()) > 1.1 * distance);
  await button(page, "Fit the graph").click();
  assert.equal(Math.round(await apart()), Math.round(distance));

  await page.mouse.click(before.x, before.y);
  await button(panel, "Ledgerline calls Tollgate").first().waitFor();
  await assertAccessible(page, "graph-selected");
  await graph.press("Escape");
  await graph.press("ArrowRight");
  await panel.getByText("All people and things").waitFor();

  // Enter is pressed while the list still answers an earlier search.
  await page.keyboard.press("/");
  await page.keyboard.insertText("ledger");
  await panel.getByRole("heading", { name: /match/ }).waitFor();
  let answer;
  const answered = new Promise((resolve) => {
    answer = resolve;
  });
  await page.route("**/outline/matches?*", (route) => answered.then(() => route.continue()));
  await hurriedly(page, async () => {
    await panel.getByRole("searchbox").fill("kafk");
    await page.keyboard.press("Enter");
  });
  answer();
  await heading(panel, "Kafka").and(page.locator(":focus")).waitFor();
  await page.keyboard.press("ArrowDown");
  assert.match(await page.locator(":focus").innerText(), /depends on Kafka/);
  await page.keyboard.press("Enter");
  await panel.getByRole("heading", { name: /^(Courier|Lookout)$/ }).waitFor();

  await button(panel, "Show surroundings").click();
  await node("Stripe").waitFor({ state: "detached" });
  await assertAccessible(page, "graph-around");
  await page.goBack();
  await node("Stripe").waitFor();
});

windowTest("the preview is what the client gets, and is not logged as its read", async ({ box, page, open }) => {
  await box.addSampleData();
  await open("#/preview");
  const context = page.getByRole("region", { name: "Context" });
  const ranking = page.getByRole("region", { name: "Ranking" });
  const lastRead = async () => (await box.cairn("clients")).clients.find(({ name }) => name === "cursor").last_recall;
  const readBefore = await lastRead();

  await page.getByRole("searchbox").fill("penicillin");
  await ranking.getByText("Allergic to penicillin").waitFor();
  await choose(page, "Ask as", "As Cursor");
  await page.getByText("Read from work, about me").waitFor();
  assert.doesNotMatch(await page.locator(".preview").innerText(), /penicillin/);

  const query = "which database stores our invoices?";
  await page.getByRole("searchbox").fill(query);
  await ranking
    .getByRole("listitem")
    .filter({ hasText: "We chose Postgres" })
    .getByText(/Meaning \d+%/)
    .waitFor();
  await assertAccessible(page, "preview");
  await heading(context, "Core given every time").waitFor();
  const laidOut = await context.locator("li bdi").allTextContents();
  await button(page, "Show the exact text").click();
  const shown = await context.locator("pre").textContent();
  const items = shown.split("\n").filter((line) => line.startsWith("- "));
  assert.deepEqual(
    laidOut,
    items.map((line) => line.replace(/^- (\[.*?\] )?/, "")),
  );
  assert.equal(await lastRead(), readBefore);
  assert.equal(shown, (await box.callTool("cursor", "recall", { query })).content[0].text);

  await choose(page, "Size", "200 tokens");
  await page.getByText(/^\d+ of 200 tokens$/).waitFor();
  await ranking.getByText("Not sent").first().waitFor();

  await choose(page, "Where", "In code/tidewatch");
  await heading(page, "This tool would be refused").waitFor();
  await assertAccessible(page, "preview-refused");

  await choose(page, "Where", "In no project");
  await page.getByRole("searchbox").fill("compare Postgres and DynamoDB");
  await ranking.getByRole("listitem").first().getByText("DynamoDB").waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await heading(page, "Choosing a database").waitFor();
});

windowTest("empty screens fill as memories arrive, and show markup as text", async ({ box, page, open }) => {
  const hostile = `<img src=x onerror="document.title='ran'"> <b>bold</b>`;
  await open("#/graph");
  await heading(page, "Nothing is linked yet").waitFor();
  await link(page, "Timeline").click();
  await heading(page, "Nothing has happened here yet").waitFor();
  await assertAccessible(page, "timeline-empty");

  const [cause, effect] = [await box.cairn("remember", hostile), await box.cairn("remember", "The page broke")];
  assert.equal(await post(page, "/v1/links", { from: effect.id, to: cause.id, type: "caused_by" }), 200);
  await page.getByText(hostile).waitFor();
  await link(page, "Graph").click();
  await button(page, hostile).click();
  await heading(page, "Led to").waitFor();
  assert.equal(await page.getByRole("main").locator("img, b").count(), 0);
  await link(page, "Preview").click();
  await page.getByLabel("Ask as a tool would").fill("bold");
  await page.getByRole("region", { name: "Ranking" }).getByText(hostile).waitFor();
  assert.equal(await page.getByRole("main").locator("img, b").count(), 0);
  assert.notEqual(await page.title(), "ran");
});
