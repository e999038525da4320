import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertAccessible, button, row, toast, windowTest } from "./window.js";

async function ingest(box, conversations) {
  const lines = Object.entries(conversations).flatMap(([conversation, texts]) =>
    texts.map((text, i) => JSON.stringify({ conversation, text, role: i % 2 ? "assistant" : "user" })),
  );
  const file = join(box.folder, "chats.jsonl");
  writeFileSync(file, lines.join("\n"));
  await box.cairn("config", "embedder", "off");
  await box.cairn("config", "curator", "off");
  await box.cairn("ingest", "--block", "personal", file);
}

const said = async (box) => (await box.cairn("messages")).messages.map((message) => message.text).sort();
const fact = "Our staging server is in Frankfurt.";
const reply = "Since your staging server is in Frankfurt, pick the eu-central region for its backups.";

windowTest("forgetting withholds the reply, and offers what may say it too", async ({ box, page, open }) => {
  const hint = "How slow is a ping from Lyon to Frankfurt?";
  await ingest(box, { told: [fact, reply], other: [hint] });
  await box.cairn("remember", fact);
  await open("#/blocks");
  await row(page, "staging").waitFor();
  await button(page, "Forget").click();
  await toast(page, "Withheld from 2 messages too. 1 other place may still say it.");
  assert.deepEqual(await said(box), [hint]);

  await button(page, "Review").click();
  const withheld = page.getByRole("list", { name: "Withheld with it" }).getByRole("listitem");
  await page.getByRole("checkbox", { name: "Lyon", checked: true }).waitFor();
  await assertAccessible(page, "echoes");
  await button(page, "Withhold these too").click();
  await withheld.filter({ hasText: "Lyon" }).waitFor();
  assert.deepEqual(await said(box), []);
  await withheld.filter({ hasText: "eu-central" }).getByRole("button").click();
  await withheld.filter({ hasText: "eu-central" }).waitFor({ state: "detached" });
  assert.deepEqual(await said(box), [reply]);
});

windowTest("what is sealed with a memory is shown on request", async ({ box, page, open }) => {
  await ingest(box, { told: [`Good morning! ${fact}`, reply] });
  const { id } = await box.cairn("remember", fact);
  await box.cairn("seal", id);
  assert.deepEqual(await said(box), ["Good morning! [sealed]."]);
  await open(`#/memories/${id}`);
  await button(page, "Show").click();
  await page.getByRole("list", { name: "Sealed with it" }).getByText("eu-central").waitFor();
  await assertAccessible(page, "sealed-echoes");
});

windowTest("erasing a person offers the parts of their name, ticked where it is they", async ({ box, page, open }) => {
  const others = ["Ask Mrs Brandt about the lease", "Otto Brandt fixes bikes"];
  for (const text of ["Helena Brandt is my solicitor", "Helena is away in May", ...others])
    await box.cairn("remember", text);
  await open("#/erase");
  await page.getByLabel("Name", { exact: true }).fill("Helena Brandt");
  await page.keyboard.press("Enter");
  await page.getByRole("checkbox", { name: "“Helena”", checked: true }).waitFor();
  await page.getByRole("checkbox", { name: "“Brandt”", checked: false }).waitFor();
  await page.getByText("This erases 2 memories").waitFor();
  await assertAccessible(page, "erase-parts");
  await button(page, "Erase for good").click();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.deepEqual((await box.texts()).sort(), others);
});
