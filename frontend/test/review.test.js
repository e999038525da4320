import assert from "node:assert/strict";
import { assertAccessible, button, heading, link, row, windowTest } from "./window.js";

const region = (page, name) => page.getByRole("region", { name, exact: true });

windowTest(
  "a memory leads to its quotation, and shows its versions, links and readers",
  async ({ box, page, open }) => {
    box.env.CAIRN_CURATOR = "rules";
    const chatter = Array.from({ length: 60 }, (_, i) => ({ role: "assistant", text: `Step ${i} of the plan.` }));
    const messages = [
      ...chatter,
      { text: "Thanks. We chose Postgres for billing. What next?" },
      ...chatter.slice(0, 20).map((m) => ({ ...m, text: `Later: ${m.text}` })),
    ];
    await box.ingest("personal", ...messages.map((message, i) => ({ conversation: "db", id: `m${i}`, ...message })));
    await box.cairn("wait");
    const [{ id }] = (await box.cairn("list")).memories;
    await box.cairn("remember", "Invoices must commit together");
    for (const client of ["editor", "chat"]) await box.cairn("grant", client, "personal", "read");
    await box.callTool("chat", "recall", { query: "postgres billing" });
    await box.cairn("revoke", "chat");

    await open(`#/memories/${id}`);
    await region(page, "Why do you know this?").getByRole("link").click();
    const quoted = page.locator("article[aria-current] mark");
    assert.match(await quoted.innerText(), /^We chose Postgres for billing/);
    await page.waitForFunction(
      (mark) => mark.getBoundingClientRect().top > 0 && mark.getBoundingClientRect().bottom < innerHeight,
      await quoted.elementHandle(),
    );
    await assertAccessible(page, "conversation");
    await page.getByRole("link", { name: "Learnt" }).click();

    const readers = region(page, "Who can read it").getByRole("listitem");
    await readers.first().waitFor();
    assert.match((await readers.allTextContents()).join("|"), /^chatRead once, .*No access now\|editorCan read$/);

    await page.keyboard.press("e");
    await page.getByLabel("Text", { exact: true }).fill("We chose Postgres for payroll");
    await assertAccessible(page, "edit");
    await button(page, "Save").click();
    assert.equal(await region(page, "Versions").locator("ins").innerText(), "payroll");
    assert.match(await region(page, "Versions").locator("del").first().innerText(), /billing/);

    await button(page, "Add a link").click();
    await page.getByRole("menuitem", { name: "Caused by…" }).click();
    await page.keyboard.type("invoices");
    await row(page, "Invoices must").click();
    await region(page, "Links").getByRole("listitem").filter({ hasText: "Caused byInvoices must" }).waitFor();
    await assertAccessible(page, "memory");
    await button(page, "Remove the link").click();
    await link(page, "Invoices must commit together").waitFor({ state: "detached" });

    await button(page, "Use this wording").click();
    await page.getByText("Earlier wording restored").waitFor();
    assert.ok((await box.texts()).some((text) => /Postgres for billing/.test(text)));
  },
);

windowTest("Home leads to a conflict, which is settled each way and reopened", async ({ box, page, open }) => {
  box.env.CAIRN_CURATOR = "rules";
  const [earlier, later] = ["Audit logs are kept for 7 years", "Audit logs are kept for 5 years"];
  await open("#/home");
  await heading(page, "Nothing remembered yet").waitFor();
  await assertAccessible(page, "home-empty");
  await box.cairn("grant", "editor", "personal", "write");
  await box.cairn("remember", earlier);
  await box.callTool("editor", "remember", { text: later });
  const matter = page.getByRole("link", { name: "1 conflict to settle" });
  await matter.waitFor();
  await heading(page, "2 memories").waitFor();
  await region(page, "Learnt lately").getByText(later).waitFor();
  await region(page, "Connected tools").getByText("editor").waitFor();
  await assertAccessible(page, "home");

  await matter.click();
  await heading(page, "Conflicts").waitFor();
  assert.deepEqual(await page.locator("mark").allInnerTexts(), ["7", "5"]);
  await assertAccessible(page, "review");
  const merge = async () => {
    await button(page, "Merge…").click();
    await page.getByLabel("One statement").fill("Audit logs are kept for 6 years");
    await button(page, "Merge").click();
  };
  for (const [settle, left] of [
    [() => page.keyboard.press("1"), [earlier]],
    [() => button(page, "Keep the later").click(), [later]],
    [() => page.keyboard.press("b"), [later, earlier]],
    [merge, ["Audit logs are kept for 6 years"]],
  ]) {
    await settle();
    await page.getByText("Nothing needs your decision").waitFor();
    assert.deepEqual(await box.texts(), left);
    await region(page, "Notifications").getByRole("button", { name: "Undo" }).click();
    await region(page, "Notifications").getByText("Undone").waitFor();
    await link(page, "Review 1").waitFor();
    assert.deepEqual(await box.texts(), [later, earlier]);
  }

  await box.cairn("remember", "I live in Ghent");
  await box.cairn("remember", "I live in Ghent, near the station");
  const merged = region(page, "Recent decisions").getByRole("listitem").filter({ hasText: "MergedI live in Ghent" });
  await merged.getByRole("button", { name: "Undo" }).click();
  await merged.getByText("Undone").waitFor();
  assert.ok((await box.texts()).includes("I live in Ghent"));
});
