import assert from "node:assert/strict";
import { test } from "node:test";
import { idIn, Rig } from "../rig.js";

const passphrase = "heron by the sluice";
const askToUnlock = /locked\.\s+Ask the user to unlock/;

test("a client is told to ask for an unlock, and then goes on where it was", async (t) => {
  const rig = Rig.for(t, { embedder: false });
  await rig.grant("ide", "personal", "kiln");
  const connected = await rig.connect("ide");
  await connected.call("use_block", { block: "kiln" });
  const id = idIn(await connected.call("remember", { text: "The firing is on 14 March" }));
  await rig.typing(passphrase, "passphrase", "set");
  assert.match(await connected.call("recall", { query: "firing" }), /14 March/);

  await rig.cairn("lock");
  const late = await rig.connect("ide", { flags: ["--tools", "full"] });
  assert.ok((await late.listTools()).tools.some((tool) => tool.name === "recall"));
  for (const [tool, args] of Object.entries({
    recall: { query: "firing" },
    remember: { text: "Said while locked" },
    update_memory: { id, text: "Said while locked" },
    forget: { id },
    list_memories: {},
    list_blocks: {},
    use_block: { block: "personal" },
    save_conversation: { messages: [{ role: "user", content: "Said while locked" }] },
  })) {
    for (const client of [connected, late]) assert.match(await client.refusal(tool, args), askToUnlock, tool);
  }
  await assert.rejects(late.readResource({ uri: "cairn://blocks/kiln/core" }), askToUnlock);

  // A call starts the service again, which must not open the vault.
  await rig.cairn("stop");
  assert.match(await connected.refusal("recall", { query: "firing" }), askToUnlock);

  await rig.typing(passphrase, "unlock");
  assert.match(await late.call("recall", { query: "firing", block: "kiln" }), /14 March/);
  await connected.call("remember", { text: "The glaze is celadon" });
  const { memories } = await rig.cairn("list", "--block", "kiln");
  assert.deepEqual(memories.map((memory) => memory.text).sort(), ["The firing is on 14 March", "The glaze is celadon"]);
});
