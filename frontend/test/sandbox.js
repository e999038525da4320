import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const built = (path) => fileURLToPath(new URL(`../../build/${path}`, import.meta.url));
const exe = process.platform === "win32" ? ".exe" : "";
const cairnPath = built(`bin/cairn${exe}`);

/** A throw-away account: its own home and vault, a session bus that does not exist, and no downloads. */
export class Sandbox {
  #children = [];

  constructor() {
    this.folder = mkdtempSync(join(tmpdir(), "cairn-ui-"));
    this.env = {
      PATH: process.env.PATH,
      HOME: this.folder,
      ...(process.env.TZ && { TZ: process.env.TZ }),
      CAIRN_HOME: join(this.folder, "my vault"),
      CAIRN_MODELS: built("cache/models"),
      CAIRN_LLAMA_LIB: built("bin/lib"),
      CAIRN_CURATOR: "off",
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.folder, "no-bus")}`,
      HF_HUB_OFFLINE: "1",
    };
  }

  /** Runs a command and returns its JSON. */
  cairn(...args) {
    return this.typing(undefined, ...args);
  }

  /** The same, with this on standard input. */
  async typing(input, ...args) {
    const running = promisify(execFile)(cairnPath, ["--json", ...args], { env: this.env, cwd: this.folder });
    if (input) running.child.stdin.end(input);
    return JSON.parse((await running).stdout);
  }

  async texts(block = "personal") {
    return (await this.cairn("list", "--block", block)).memories.map((memory) => memory.text);
  }

  async ingest(block, ...messages) {
    const file = join(this.folder, "chat.jsonl");
    writeFileSync(file, messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
    await this.cairn("ingest", "--block", block, file);
  }

  /** Calls one tool over MCP as the named client, and returns its result. */
  async callTool(client, name, args) {
    const bridge = this.#spawn(cairnPath, ["mcp", `--client=${client}`]);
    const replies = createInterface(bridge.stdout)[Symbol.asyncIterator]();
    const ask = async (id, method, params) => {
      bridge.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
      return JSON.parse((await replies.next()).value).result;
    };
    const clientInfo = { name: client, version: "1" };
    await ask(1, "initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    const result = await ask(2, "tools/call", { name, arguments: args });
    bridge.stdin.end();
    return result;
  }

  /** Fills the vault, which must be new, with the sample data of `cairn demo`. */
  async addSampleData() {
    await this.cairn("demo", "--save", this.env.CAIRN_HOME);
  }

  /** Runs `cairn ui` or `cairn demo`, and returns its origin, its one-time link, its vault and its process. */
  async serveInterface(command = "ui") {
    const server = this.#spawn(cairnPath, ["--json", command, "--no-open"]);
    const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    const { url: link, home, message } = JSON.parse(line);
    if (!link) throw new Error(`cairn ${command}: ${message}`);
    return { url: new URL(link).origin, link, home, pid: server.pid, process: server };
  }

  #spawn(program, args) {
    const child = spawn(program, args, { env: this.env, cwd: this.folder, stdio: ["pipe", "pipe", "inherit"] });
    this.#children.push({ child, ended: once(child, "exit") });
    return child;
  }

  async remove() {
    for (const { child, ended } of this.#children) {
      child.kill();
      await ended;
    }
    await this.cairn("stop");
    rmSync(this.folder, { recursive: true, maxRetries: 5 });
  }
}
