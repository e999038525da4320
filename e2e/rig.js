// Runs the built cairn binary in a temporary home, and connects the official MCP SDK to it.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export const repo = fileURLToPath(new URL("..", import.meta.url));
export const binary = process.env.CAIRN_BINARY ?? join(repo, "build", "bin", "cairn");
export const models = join(repo, "build", "cache", "models");

export class Rig {
  clients = [];

  /** With `embedder: false` search goes by words, which is quicker to start. */
  constructor({ embedder = true, curator = true } = {}) {
    this.dir = realpathSync(mkdtempSync(join(tmpdir(), "cairn-")));
    this.env = {
      PATH: process.env.PATH,
      HOME: this.folder("user"),
      CAIRN_HOME: join(this.dir, "Zoë Test #1 100%"),
      CAIRN_MODELS: embedder ? models : this.folder("no-models"),
      CAIRN_CURATOR: curator ? "" : "off",
      HF_HUB_OFFLINE: "1",
      // A bus that is not there, so that no real keychain is ever asked.
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.dir, "no-bus")}`,
    };
  }

  static for(test, options) {
    const rig = new Rig(options);
    test.after(() => rig.close());
    return rig;
  }

  folder(...names) {
    const path = join(this.dir, ...names);
    mkdirSync(path, { recursive: true });
    return path;
  }

  /** Runs a command and returns its JSON. */
  cairn(...args) {
    return this.typing(undefined, ...args);
  }

  /** The same, with this on standard input. */
  async typing(input, ...args) {
    const running = promisify(execFile)(binary, [...args, "--json"], { env: this.env, maxBuffer: 1 << 30 });
    if (input) running.child.stdin.end(input);
    return JSON.parse((await running).stdout);
  }

  /** Makes the Blocks, and grants them to the client for writing. */
  async grant(client, ...blocks) {
    const existing = (await this.cairn("block", "list")).blocks.map((block) => block.name);
    for (const block of blocks) {
      if (!existing.includes(block)) await this.cairn("block", "create", block);
      await this.cairn("grant", client, block, "write");
    }
  }

  /** Opens the HTTP port at a free number, and returns how the client reaches it on each transport. */
  async overHTTP(client) {
    await this.cairn("http", "on", "--port", "0");
    const { url, config } = await this.cairn("token", "create", client);
    const http = config.mcpServers.cairn;
    return { http, sse: { ...http, type: "sse", url: `${url}/sse` } };
  }

  /** `roots` is an array that the client reads each time it is asked. `server` is one from overHTTP, in place of stdio. */
  async connect(name, { cwd = this.dir, roots, flags = [], server } = {}) {
    const client = new Client(
      { name: "test", version: "1" },
      { capabilities: roots ? { roots: { listChanged: true } } : {} },
    );
    if (roots) {
      client.setRequestHandler(ListRootsRequestSchema, () => ({
        roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
      }));
    }
    const Remote = server?.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
    await client.connect(
      server
        ? new Remote(new URL(server.url), { requestInit: { headers: server.headers } })
        : new StdioClientTransport({ command: binary, args: ["mcp", "--client", name, ...flags], env: this.env, cwd }),
    );
    this.clients.push(client);
    const call = async (tool, args, wantError) => {
      const result = await client.callTool({ name: tool, arguments: args });
      const text = result.content.map((part) => part.text).join("");
      if (Boolean(result.isError) !== wantError)
        throw new Error(`${tool} ${wantError ? "was not refused" : "failed"}: ${text}`);
      return text;
    };
    return Object.assign(client, {
      call: (tool, args = {}) => call(tool, args, false),
      refusal: (tool, args = {}) => call(tool, args, true),
    });
  }

  async close() {
    await Promise.all(this.clients.map((client) => client.close()));
    await this.cairn("stop");
    rmSync(this.dir, { recursive: true, force: true });
  }
}

/** Returns the first short id in a tool's reply. */
export function idIn(reply) {
  return reply.match(/\[([0-9a-f]{8})\b/)[1];
}

export async function until(what, holds) {
  for (const deadline = Date.now() + 30_000; !(await holds()); await sleep(20)) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${what}`);
  }
}
