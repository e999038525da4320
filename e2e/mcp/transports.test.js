// The official TypeScript and Python SDKs and the Inspector's CLI, on each transport.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { binary, Rig, repo } from "../rig.js";

const run = promisify(execFile);
const python = join(repo, "build", "tools", "python", process.platform === "win32" ? "Scripts" : "bin", "python");
const inspector = createRequire(import.meta.url).resolve("@modelcontextprotocol/inspector-cli/build/cli.js");

/** A client with two Blocks, of which work is the one for the project in `folder`. */
async function setUp(t) {
  const rig = Rig.for(t, { embedder: false, curator: false });
  await rig.grant("ide", "personal", "work");
  const folder = rig.folder("project #1");
  await rig.cairn("rules", "add", folder, "work");
  const stdio = { type: "stdio", command: binary, args: ["mcp", "--client=ide"], env: rig.env };
  return { rig, folder, stdio, remote: await rig.overHTTP("ide") };
}

async function openMemoryOf(rig) {
  await rig.grant("openmemory:ide", "personal");
  const { url } = await rig.cairn("openmemory", "on", "--port", "0");
  return ["http", "sse"].map((type) => ({ type, url: `${url}/mcp/ide/${type}/ada` }));
}

const openMemoryTools = ["add_memories", "delete_all_memories", "delete_memories", "list_memories", "search_memory"];

test("the TypeScript SDK's sessions over HTTP each have their own Block and roots", async (t) => {
  const { rig, folder, remote } = await setUp(t);
  for (const [type, server] of Object.entries(remote)) {
    const roots = [folder];
    const [switching, steady, rooted] = await Promise.all(
      [undefined, undefined, roots].map((roots) => rig.connect("", { server, roots })),
    );
    await switching.call("use_block", { block: "work" });
    assert.match(await switching.call("remember", { text: `Switched over ${type}` }), /in work\./);
    assert.match(await steady.call("remember", { text: `Đà Nẵng → ★ over ${type}` }), /in personal\./);
    assert.match(await steady.call("recall", { query: type }), new RegExp(`Đà Nẵng → ★ over ${type}`));

    assert.match(await rooted.refusal("recall", { query: type, block: "personal" }), /rule allows no other/);
    roots[0] = rig.folder("elsewhere");
    await rooted.sendRootsListChanged();
    assert.match(await rooted.call("recall", { query: type, block: "personal" }), /Đà Nẵng/);
  }
});

test("calls over SSE run in the order that they arrive", async (t) => {
  const { rig, remote } = await setUp(t);
  const client = await rig.connect("", { server: remote.sse });
  // Each post waits for the one before it to be accepted, and not for its answer.
  const send = client.transport.send.bind(client.transport);
  let posted = Promise.resolve();
  client.transport.send = (message) => {
    posted = posted.then(() => send(message));
    return posted;
  };
  const blocks = Array.from({ length: 20 }, (_, i) => ["work", "personal"][i % 2]);
  const replies = await Promise.all(
    blocks.flatMap((block, i) => [client.call("use_block", { block }), client.call("remember", { text: `Note ${i}` })]),
  );
  assert.deepEqual(
    replies.flatMap((reply) => reply.match(/^Remembered .* in (\w+)\./)?.[1] ?? []),
    blocks,
  );
});

test("over HTTP a client gets the same tools, resources and prompts as on stdio", async (t) => {
  const { rig, remote } = await setUp(t);
  await rig.cairn("remember", "--core", "Prefers short answers");
  const offered = async (client) => {
    const { resources } = await client.listResources();
    const read = await Promise.all(resources.map(({ uri }) => client.readResource({ uri })));
    return { ...(await client.listTools()), ...(await client.listPrompts()), resources, read };
  };
  for (const tools of ["default", "full"]) {
    const wanted = await offered(await rig.connect("ide", { flags: ["--tools", tools] }));
    assert.match(JSON.stringify(wanted.read), /Prefers short answers/);
    for (const server of Object.values(remote)) {
      const client = await rig.connect("", { server: { ...server, url: `${server.url}?tools=${tools}` } });
      assert.deepEqual(await offered(client), wanted);
    }
  }
});

test("the TypeScript SDK is told why a revoked token is refused", async (t) => {
  const { rig, remote } = await setUp(t);
  const clients = await Promise.all(Object.values(remote).map((server) => rig.connect("", { server })));
  await rig.cairn("token", "revoke", "ide");
  for (const client of clients) await assert.rejects(client.call("list_blocks"), /It may have been revoked/);
});

test("the TypeScript SDK works as a client of OpenMemory", async (t) => {
  const rig = Rig.for(t, { embedder: false, curator: false });
  for (const server of await openMemoryOf(rig)) {
    const client = await rig.connect("", { server });
    assert.deepEqual(
      (await client.listTools()).tools.map((tool) => tool.name),
      openMemoryTools,
    );
    const [{ id }] = JSON.parse(await client.call("add_memories", { text: `Came by ${server.type}` })).results;
    assert.equal(JSON.parse(await client.call("search_memory", { query: server.type })).results[0].id, id);
    assert.equal(await client.call("delete_memories", { memory_ids: [id] }), "Successfully deleted 1 memories");
  }
  assert.equal((await rig.cairn("openmemory", "restore", "IDE")).restored, 2);
});

test("the Python SDK works on each transport, with its roots", async (t) => {
  const { rig, folder, stdio, remote } = await setUp(t);
  const own = [stdio, remote.http, remote.sse].map((server) => ({
    server,
    roots: [folder],
    calls: [
      ["remember", { text: `Python came by ${server.type}` }],
      ["recall", { query: server.type }],
      ["use_block", { block: "personal" }],
    ],
  }));
  const dropIn = (await openMemoryOf(rig)).map((server) => ({
    server,
    roots: [],
    calls: [["add_memories", { text: `Python came by ${server.type}`, infer: false }]],
  }));
  const running = run(python, [join(import.meta.dirname, "python_client.py")], { env: rig.env, cwd: rig.dir });
  running.child.stdin.end(JSON.stringify([...own, ...dropIn]));
  const done = JSON.parse((await running).stdout);
  for (const { server } of own) {
    const { tools, results } = done.shift();
    assert.equal(tools.length, 9);
    assert.match(results[0].text, /in work\./, server.type);
    assert.match(results[1].text, new RegExp(`Python came by ${server.type}`));
    assert.ok(results[2].refused);
  }
  assert.equal(done.length, dropIn.length);
  for (const { tools, results } of done) {
    assert.deepEqual(tools, openMemoryTools);
    assert.equal(JSON.parse(results[0].text).results[0].event, "ADD");
  }
});

test("the Inspector's CLI works on each transport", async (t) => {
  const { rig, stdio, remote } = await setUp(t);
  for (const server of [stdio, remote.http, remote.sse]) {
    const target = server.url
      ? [server.url, "--transport", server.type, "--header", `Authorization: ${server.headers.Authorization}`]
      : [server.command, ...server.args];
    const text = `The Inspector came by ${server.type}`;
    // It lists the tools before it calls one. It starts only in a folder whose parent has a package.json.
    const call = ["--method", "tools/call", "--tool-name", "remember", "--tool-arg", `text=${text}`, "block=work"];
    const options = { env: rig.env, cwd: join(repo, "e2e") };
    const { stdout } = await run(process.execPath, [inspector, "--cli", ...target, ...call], options);
    assert.match(JSON.parse(stdout).content[0].text, /^Remembered/);
    assert.equal((await rig.cairn("list", "--block", "work")).memories[0].text, text);
  }
});
