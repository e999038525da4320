import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { idIn, Rig } from "../rig.js";

const everyCall = (id) => ({
  recall: { query: "rent" },
  remember: { text: "x" },
  update_memory: { id, text: "x" },
  forget: { id },
  list_memories: {},
  list_blocks: {},
  use_block: { block: "personal" },
  save_conversation: { messages: [{ role: "user", content: "x" }] },
});

test("every tool refuses a client with no grant, and one that is revoked while connected", async (t) => {
  const rig = Rig.for(t, { embedder: false });
  await rig.grant("revoked", "personal");
  const clients = { revoked: await rig.connect("revoked"), stranger: await rig.connect("stranger") };
  const id = idIn(await clients.revoked.call("remember", { text: "Rent is 900" }));
  await rig.cairn("revoke", "revoked");
  for (const [name, client] of Object.entries(clients)) {
    for (const [tool, args] of Object.entries(everyCall(id))) {
      assert.match(await client.refusal(tool, args), new RegExp(`cairn grant ${name} BLOCK write`));
    }
  }
  assert.deepEqual((await rig.cairn("status")).waiting_clients, ["stranger"]);
  await rig.cairn("grant", "stranger", "personal", "read");
  assert.match(await clients.stranger.call("recall", { query: "rent" }), /Rent is 900/);
});

test("use_block is for one connection, and orders its writes", async (t) => {
  const rig = Rig.for(t, { embedder: false });
  await rig.grant("ide", "personal", "work");
  const [switching, steady] = [await rig.connect("ide"), await rig.connect("ide")];
  const calls = [];
  for (let i = 0; i < 20; i++) {
    const block = ["work", "personal"][i % 2];
    calls.push(switching.call("use_block", { block }), switching.call("remember", { text: `${block} ${i}` }));
    calls.push(steady.call("remember", { text: `personal steady ${i}` }));
  }
  await Promise.all(calls);
  for (const [block, count] of [
    ["work", 10],
    ["personal", 30],
  ]) {
    const { memories } = await rig.cairn("list", "--block", block);
    assert.equal(memories.filter((memory) => memory.text.startsWith(block)).length, count);
    assert.equal(memories.length, count);
  }
  await switching.call("use_block", { block: " WORK" });
  assert.match(await switching.call("list_blocks"), /^- personal \(read and write, 30 memories\)\n- work \(active, /);
});

test("a project's rule confines a connection, by its roots or its working folder", async (t) => {
  const rig = Rig.for(t, { embedder: false });
  await rig.grant("ide", "clientA", "clientB");
  const folders = {};
  for (const block of ["clientA", "clientB"]) {
    folders[block] = rig.folder(`${block} #1`, "api");
    execFileSync("git", ["init", "-q", folders[block]], { env: rig.env });
    await rig.cairn("rules", "add", folders[block], block);
    await rig.cairn("remember", "--block", block, `The launch of ${block} is secret`);
  }
  const roots = [join(folders.clientB, "src")];
  const byRoots = await rig.connect("ide", { roots, cwd: folders.clientA });
  const byFolder = await rig.connect("ide", { cwd: rig.folder("clientB #1", "api", "docs") });
  for (const client of [byRoots, byFolder]) {
    const heard = (await client.call("recall", { query: "launch" })) + (await client.call("list_blocks"));
    assert.match(heard, /launch of clientB/);
    assert.doesNotMatch(heard, /clientA/);
    await client.refusal("recall", { query: "launch", block: "clientA" });
    await client.refusal("use_block", { block: "clientA" });
  }
  roots[0] = folders.clientA;
  await byRoots.sendRootsListChanged();
  assert.match(await byRoots.call("remember", { text: "Moved on" }), /in clientA, for the project clientA #1\/api\./);
});
