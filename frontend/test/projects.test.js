import assert from "node:assert/strict";
import { asks, makeRepository, readWork, replies, session, writeWork } from "./account.js";
import { assertAccessible, button, heading, link, windowTest } from "./window.js";

const region = (page, name) => page.getByRole("region", { name, exact: true });
const focused = (page, text) => page.locator("a:focus").filter({ hasText: text }).waitFor();

windowTest("a project shows its handoff and its episodes, which open at their place", async ({ box, page, open }) => {
  await box.cairn("config", "embedder", "off");
  await open("#/projects");
  await heading(page, "No projects yet").waitFor();
  await assertAccessible(page, "projects-empty");

  makeRepository(box, "loom");
  session(box, { project: "loom", title: "Warp" }, asks("Count the warp threads in each draft."), replies("Counted."));
  writeWork(box);
  await readWork(box);
  await link(page, "Home").click();
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("Projects");
  await page.keyboard.press("Enter");

  const handoff = region(page, "Where it stands");
  for (const text of [
    "Add a <b>slow cooling</b> schedule",
    "the hold still overshoots",
    "<img src=x> overshoots",
    "It did not commit its change to schedule/hold.go.",
    "Add a cooling ramp",
    "schedule/cooling.go",
    "Claude Code",
  ])
    await handoff.getByText(text).waitFor();
  await handoff.getByText("cooling", { exact: true }).waitFor();
  const episodes = region(page, "Episodes").getByRole("link");
  await episodes.last().getByText("3 commands, 1 failed").waitFor();
  assert.equal(await episodes.count(), 2);
  await assertAccessible(page, "projects");

  await page.keyboard.press("]");
  await handoff.getByText("Count the warp threads").waitFor();
  await page.keyboard.press("[");
  await heading(page, "kiln").waitFor();

  await page.keyboard.press("/");
  await page.keyboard.type("cold junction");
  await region(page, "Search results").getByText("offset is stale").waitFor();
  await assertAccessible(page, "projects-search");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.locator("article[aria-current]").getByText("cold junction offset is stale").waitFor();
  assert.doesNotMatch(page.url(), /kiln|junction/);

  await page.goBack();
  await focused(page, "thermocouple");
  await page.getByLabel("Search the work in kiln").fill("zzzqqq");
  await heading(page, "Nothing matches").waitFor();
});

windowTest("a long history comes a page at a time, the latest first", async ({ box, page, open }) => {
  await box.cairn("config", "embedder", "off");
  makeRepository(box, "kiln");
  const firing = (n, title) =>
    session(box, { project: "kiln", title }, asks(`Plot the temperature curve of firing ${n}.`), replies("Plotted."));
  // The first conversation is taken up again at the end, so one page has both the oldest episode and the newest.
  for (let n = 0; n < 90; n++) firing(n, `Firing ${n % 89}`);
  await readWork(box);
  await open("#/projects");

  const episodes = region(page, "Episodes");
  for (const shown of [40, 80, 90]) {
    if (shown > 40) await button(page, "Show earlier work").click();
    await episodes
      .getByRole("link")
      .nth(shown - 1)
      .waitFor();
    const numbers = (await episodes.getByRole("link").allInnerTexts()).map((text) =>
      Number(text.match(/firing (\d+)/)[1]),
    );
    assert.deepEqual(
      numbers,
      Array.from({ length: shown }, (_, i) => 89 - i),
    );
  }
  assert.ok((await episodes.getByRole("heading").count()) > 5);
  assert.equal(await button(page, "Show earlier work").count(), 0);

  await episodes.getByText("firing 3.").click();
  await heading(page, "Firing 3").waitFor();
  await page.goBack();
  await focused(page, "firing 3.");
  await page.keyboard.press("j");
  await focused(page, "firing 2.");
});

windowTest("a project that cannot be read says so, and can be tried again", async ({ box, page, open }) => {
  writeWork(box);
  await readWork(box);
  await box.cairn("wait");
  await page.route("**/v1/episodes*", (route) =>
    route.fulfill({ status: 500, json: { message: "The disk is busy." } }),
  );
  await open("#/projects");
  await page.getByRole("alert").getByText("The disk is busy.").waitFor();
  await page.unroute("**/v1/episodes*");
  await button(page, "Retry").click();
  await region(page, "Episodes").getByText("thermocouple").waitFor();
});
