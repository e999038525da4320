import assert from "node:assert/strict";
import { test } from "node:test";
import { encode } from "gpt-tokenizer";
import { idIn, Rig } from "../rig.js";

test("one tool is told something, and another recalls it", async (t) => {
  const rig = Rig.for(t);
  await rig.grant("a", "work");
  await rig.grant("b", "work");
  await rig.grant("c", "personal");
  const [a, b, c] = await Promise.all(["a", "b", "c"].map((name) => rig.connect(name)));

  const reply = await a.call("remember", { text: "We chose Postgres for billing" });
  assert.match(reply, /^Remembered \[[0-9a-f]{8}\] in work\.$/);
  const question = { query: "what stores our invoices?" };
  assert.match(
    await b.call("recall", question),
    new RegExp(`\\[${idIn(reply)} \\d{4}-\\d\\d-\\d\\d\\] We chose Postgres for billing`),
  );
  assert.equal(await c.call("recall", question), "Nothing in personal matches.");
  assert.match(await c.refusal("recall", { ...question, block: "work" }), /No Block named "work" is open/);
});

test("a recall that matches nothing says so before it gives core", async (t) => {
  const rig = Rig.for(t);
  await rig.grant("a", "personal");
  const a = await rig.connect("a");
  await a.call("remember", { text: "Answer in British English", core: true });
  assert.match(
    await a.call("recall", { query: "zebra migration" }),
    /^Nothing in personal matches\..*British English/s,
  );
  assert.doesNotMatch(await a.call("recall", { query: "British English" }), /Nothing/);
});

test("the nine tools are small, flat and rightly hinted", async (t) => {
  const client = await Rig.for(t).connect("anyone");
  const { tools } = await client.listTools();
  const described = tools.map(({ name, inputSchema, annotations }) => [
    name,
    [Object.keys(inputSchema.properties).sort().join(), annotations.readOnlyHint, annotations.destructiveHint],
  ]);
  assert.deepEqual(Object.fromEntries(described), {
    recall: ["as_of,block,budget,project,query", true, false],
    remember: ["block,core,general,replaces,tags,text,type", false, false],
    open: ["id,page", true, false],
    update_memory: ["id,text", false, true],
    forget: ["id", false, true],
    list_memories: ["block,cursor,type", true, false],
    list_blocks: ["", true, false],
    use_block: ["block", false, false],
    save_conversation: ["block,conversation,messages", false, false],
  });
  const assertFlat = (schema) => {
    assert.equal(typeof schema.type, "string");
    assert.doesNotMatch(Object.keys(schema).join(), /anyOf|oneOf|allOf|\$ref|format/);
    if (schema.type === "array") assertFlat(schema.items);
    if (schema.type === "object") Object.values(schema.properties).forEach(assertFlat);
  };
  for (const tool of tools) assertFlat(tool.inputSchema);
  const tokens = encode(JSON.stringify(tools)).length;
  assert.ok(tokens <= 1350, `the tools take ${tokens} tokens`);
  assert.match(client.getInstructions(), /call recall[\s\S]*call remember/);
  assert.ok(Buffer.byteLength(client.getInstructions()) < 2000);
});

test("a memory's life through the tools", async (t) => {
  const rig = Rig.for(t, { curator: false });
  await rig.grant("ide", "personal");
  const ide = await rig.connect("ide");

  const old = idIn(
    await ide.call("remember", { text: "I like early meetings", type: "preference", tags: ["work"], block: null }),
  );
  const changed = { text: "I can't stand early meetings" };
  assert.match(await ide.call("remember", changed), new RegExp(`may contradict[^]*\\[${old}\\] I like early meetings`));
  const reply = await ide.call("remember", { ...changed, replaces: old });
  assert.match(reply, new RegExp(`Already known .* It replaces \\[${old}\\]`));
  assert.doesNotMatch(await ide.call("recall", { query: "meetings" }), /I like/);
  assert.match(await ide.call("recall", { query: "meetings", as_of: "2001-01-01" }), /^Nothing/);
  assert.match(await ide.refusal("recall", { query: "meetings", as_of: "last week" }), /Write it as 2026-03-02/);

  const id = idIn(reply);
  const key = `ghp${"_"}${"x7Kq2ZmB9".repeat(4)}`;
  assert.match(
    await ide.call("update_memory", { id, text: `No meetings before ten ${key}` }),
    /Redacted before storing/,
  );
  assert.match(await ide.call("list_memories"), /No meetings before ten \[redacted:/);
  const offersTheOldOne = `cairn restore ${id}[^]*I like early meetings.*cairn restore ${old}`;
  assert.match(await ide.call("forget", { id }), new RegExp(offersTheOldOne));
  assert.equal(await ide.call("list_memories"), "No memories to list in personal.");
  assert.equal((await rig.cairn("restore", id)).state, "current");

  const messages = [
    { role: "user", content: "Book the night train to Vienna" },
    { role: "assistant", text: "Booked for 4 May" },
  ];
  assert.match(
    await ide.call("save_conversation", { messages, conversation: "trip" }),
    /Saved 2 new of 2 messages in personal/,
  );
  assert.match(await ide.call("save_conversation", { messages, conversation: "trip" }), /Saved 0 new/);
  await rig.cairn("wait");
  assert.match(await ide.call("recall", { query: "sleeper to Austria" }), /user said: Book the night train/);
});

test("lists are paged, and a real tokeniser finds the context near its budget", async (t) => {
  const rig = Rig.for(t, { embedder: false, curator: false });
  await rig.grant("ide", "personal");
  const ide = await rig.connect("ide");
  const texts = [
    "The deploy script lives in tools/deploy.sh and needs --no-warm",
    "deploy 前に必ずテストを実行してください",
    "if (!deploy.ok) { retry(3); }",
  ];
  await Promise.all(Array.from({ length: 60 }, (_, i) => ide.call("remember", { text: `${texts[i % 3]} (${i})` })));

  const seen = [];
  for (let cursor = ""; cursor !== undefined; ) {
    const page = await ide.call("list_memories", { cursor });
    seen.push(...page.matchAll(/^- \[/gm));
    cursor = page.match(/Next cursor: (\w+)/)?.[1];
  }
  assert.equal(seen.length, 60);
  for (const budget of [300, 800]) {
    const tokens = encode(await ide.call("recall", { query: "deploy", budget })).length;
    assert.ok(tokens <= budget && tokens > 0.7 * budget, `${tokens} tokens for a budget of ${budget}`);
  }
});

test("bad arguments and odd text get an answer, and the bridge lives", async (t) => {
  const rig = Rig.for(t);
  await rig.grant("ide", "personal");
  const ide = await rig.connect("ide");
  for (const [tool, args] of [
    ["remember", {}],
    ["remember", { text: 7 }],
    ["remember", { text: " " }],
    ["remember", { text: "x", type: "rumour" }],
    ["remember", { text: "x".repeat(300_000) }],
    ["recall", { query: "x", budget: 1e30 }],
    ["forget", { id: "" }],
    ["forget", { id: "../blocks/personal" }],
    ["use_block", { block: "" }],
    ["list_memories", { cursor: "nonsense" }],
    ["save_conversation", { messages: [] }],
    ["save_conversation", { messages: [{ role: "user" }] }],
  ]) {
    assert.ok((await ide.refusal(tool, args)).length > 20);
  }
  await assert.rejects(ide.call("remember", { text: "x".repeat(17 << 20) }), /One message can take 16 MiB/);
  await ide.call("remember", { text: "Đà Nẵng → café ★" });
  await ide.call("remember", { text: "half a pair \ud83d and a \0 NUL" });
  assert.match(await ide.call("recall", { query: "da nang \0" }), /\] Đà Nẵng → café ★\n/);
  assert.equal((await rig.cairn("list")).memories.length, 2);
});

test("open gives a memory whole, by the id that a recall showed", async (t) => {
  const rig = Rig.for(t, { embedder: false, curator: false });
  await rig.grant("ide", "personal");
  const ide = await rig.connect("ide");
  const text = "Proxy settings\nproxy:\n  hosts:\n    - kiln";
  await ide.call("remember", { text });

  const [, id] = (await ide.call("recall", { query: "proxy" })).match(/\[([0-9a-f]{8}) /);
  assert.ok((await ide.call("open", { id })).includes(text));
  await ide.call("forget", { id });
  assert.match(await ide.refusal("open", { id }), /has that id/);
});

test("a string that plainly spells a list, a number or a switch is taken for one", async (t) => {
  const rig = Rig.for(t, { embedder: false, curator: false });
  await rig.grant("ide", "personal");
  const ide = await rig.connect("ide");
  await ide.call("remember", { text: "Glazes are in the binder", tags: '["glaze", "paper"]', core: "True" });
  await ide.call("remember", { text: "Cones are in the drawer", tags: "cone, kiln", core: "false" });

  const { memories } = await rig.cairn("list");
  assert.deepEqual(memories.map(({ tags, core }) => `${tags} ${core === true}`).sort(), [
    "cone,kiln false",
    "glaze,paper true",
  ]);
  assert.match(await ide.call("recall", { query: "cones", budget: "300" }), /drawer/);
  assert.match(await ide.refusal("recall", { query: "cones", budget: "plenty" }), /budget/);
});
