import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { binary, idIn, Rig, until } from "../rig.js";

function alive(pid) {
  const state = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim();
  return state !== "" && !state.startsWith("Z");
}

function starts(rig) {
  return readFileSync(join(rig.env.CAIRN_HOME, "logs", "service.log"), "utf8").match(/"msg":"serving"/g).length;
}

test("the handshake needs no service and starts none", async (t) => {
  const rig = Rig.for(t);
  await (await rig.connect("ide")).listTools();
  assert.equal(existsSync(rig.env.CAIRN_HOME), false);
});

test("ten bridges start at once and save 50 each", async (t) => {
  const rig = Rig.for(t);
  await rig.grant("ide", "personal");
  await rig.cairn("stop");
  await Promise.all(
    Array.from({ length: 10 }, async (_, bridge) => {
      const client = await rig.connect("ide");
      for (let i = 0; i < 50; i++)
        assert.match(await client.call("remember", { text: `Bridge ${bridge} says ${i}` }), /^Remembered/);
    }),
  );
  assert.equal((await rig.cairn("list")).memories.length, 500);
  assert.equal(starts(rig), 2);
  assert.equal((await rig.cairn("verify")).ok, true);
});

test("a connection outlasts the service, with the Block that it chose", async (t) => {
  const rig = Rig.for(t, { embedder: false });
  await rig.grant("ide", "personal", "work");
  const ide = await rig.connect("ide");
  await ide.call("use_block", { block: "work" });
  await rig.cairn("stop");
  assert.equal((await rig.cairn("stop")).stopped, false, "an idle bridge started the service");
  assert.match(await ide.call("remember", { text: "After a stop" }), /in work\./);
  for (let i = 0; i < 5; i++) {
    process.kill((await rig.cairn("status")).pid, "SIGKILL");
    assert.match(await ide.call("remember", { text: `After kill ${i}` }), /in work\./);
  }
  assert.equal((await rig.cairn("list", "--block", "work")).memories.length, 6);
});

test("a connection outlasts a restore, and keeps to its present rights", async (t) => {
  const rig = Rig.for(t, { embedder: false, curator: false });
  await rig.grant("ide", "work");
  await rig.grant("chat", "work");
  const [ide, chat] = await Promise.all([rig.connect("ide"), rig.connect("chat")]);
  await chat.call("remember", { text: "Rent is 900" });
  await rig.cairn("snapshot", "take");
  const later = idIn(await ide.call("remember", { text: "Parking is free" }));
  await rig.cairn("revoke", "chat");
  await rig.cairn("snapshot", "restore", "latest");

  await chat.refusal("recall", { query: "rent" });
  await ide.refusal("update_memory", { id: later, text: "Parking costs 40" });
  assert.match(await ide.call("recall", { query: "rent" }), /Rent is 900/);
  await ide.call("remember", { text: "The lift is broken" });
  const { memories } = await rig.cairn("list", "--block", "work");
  assert.deepEqual(
    memories.map(({ text }) => text),
    ["The lift is broken", "Rent is 900"],
  );
});

test("requests that are piped in are answered in order before the bridge exits", async (t) => {
  const rig = Rig.for(t, { embedder: false });
  await rig.grant("script", "personal");
  await rig.cairn("stop");
  const requests = [
    {
      method: "initialize",
      params: { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "Script", version: "1" } },
    },
    { method: "tools/call", params: { name: "remember", arguments: { text: "The kiln is electric" } } },
    { method: "tools/call", params: { name: "recall", arguments: { query: "kiln" } } },
  ];
  const input = `\uFEFF${requests.map((request, id) => JSON.stringify({ jsonrpc: "2.0", id, ...request })).join("\r\n\r\n")}`;
  const { stdout, status } = spawnSync(binary, ["mcp", "--client", "script"], {
    env: rig.env,
    input,
    encoding: "utf8",
  });
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(status, 0);
  assert.equal(answers.find((answer) => answer.id === 0).result.protocolVersion, "2024-11-05");
  assert.match(answers.find((answer) => answer.id === 2).result.content[0].text, /The kiln is electric/);
});

test("no bridge outlives its client", async (t) => {
  const rig = Rig.for(t);
  const pids = await Promise.all(
    Array.from({ length: 30 }, async (_, i) => {
      // The shell is the client. Half of the bridges have their input held open by another process.
      const client = spawn("sh", ["-c", 'exec 3<&0; "$0" mcp --client ide <&3 & echo $!; wait', binary], {
        env: rig.env,
      });
      const pid = Number(await once(client.stdout, "data"));
      client.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
      await once(client.stdout, "data");
      const holder = i % 2 ? spawn("sleep", ["60"], { stdio: ["ignore", client.stdin, "ignore"] }) : undefined;
      t.after(() => holder?.kill());
      client.kill("SIGKILL");
      return pid;
    }),
  );
  await until("every bridge has exited", () => !pids.some(alive));
});
