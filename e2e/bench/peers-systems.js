// The systems that peers.js measures: Cairn, and any MCP server that a peers file describes.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Rig } from "../rig.js";
import { memoryOf } from "./measure.js";

export const depth = 10;

export class CairnSystem {
  name = "Cairn";
  #rig = new Rig();
  #client;

  async store({ turns }) {
    const file = join(this.#rig.dir, "turns.jsonl");
    const lines = turns.map(({ session, id, speaker, time, text }) => ({ session, id, speaker, time, text }));
    writeFileSync(file, lines.map((line) => JSON.stringify(line)).join("\n"));
    await this.#rig.grant("bench", "personal");
    await this.#rig.cairn("ingest", "--block", "personal", file);
    const { embedder } = await this.#rig.cairn("wait");
    if (embedder.state !== "ready") throw new Error(`Cairn has no embedder: ${embedder.reason}`);
  }

  async restart() {
    await this.#rig.cairn("stop");
    await this.#rig.cairn("wait");
    this.#client = await this.#rig.connect("bench");
  }

  search(query) {
    return this.#client.call("recall", { query });
  }

  /** The tool's reply is a context that has memories too, so the ranking of messages is asked for. */
  async ranking(query) {
    const { results } = await this.#rig.cairn("recall", "--only", "messages", "--limit", String(depth), query);
    return results.map((result) => result.source.message);
  }

  async resident() {
    return residentOf(this.#client.transport.pid) + residentOf((await this.#rig.cairn("status")).pid);
  }

  close() {
    return this.#rig.close();
  }
}

export class PeerSystem {
  #dir = mkdtempSync(join(tmpdir(), "peer-"));
  #peer;
  #keep;
  #client;
  /** The turn for each id that the peer gave. */
  #turns = new Map();

  /** With a folder to keep them in, what the peer has stored is used again by later runs. */
  constructor(peer, keep) {
    this.name = peer.name;
    this.#peer = peer;
    this.#keep = keep;
  }

  /** Puts values in place of {name} in every string of a part of the peer's description. */
  #fill(part, values = {}) {
    const known = { dir: this.#dir, ...values };
    return JSON.parse(JSON.stringify(part), (_, value) =>
      typeof value === "string" ? value.replace(/\{(\w+)\}/g, (whole, name) => known[name] ?? whole) : value,
    );
  }

  async #call({ tool, arguments: args }, values) {
    const result = await this.#client.callTool({ name: tool, arguments: this.#fill(args, values) });
    const reply = result.content.map((part) => part.text).join("");
    if (result.isError) throw new Error(`${this.name}: ${tool} failed: ${reply}`);
    return reply;
  }

  async store({ turns }) {
    const digest = createHash("sha256")
      .update(JSON.stringify([this.#peer.store, turns]))
      .digest("hex");
    const kept = this.#keep && join(this.#keep, digest.slice(0, 16));
    if (kept && existsSync(`${kept}.json`)) {
      cpSync(kept, this.#dir, { recursive: true });
      this.#turns = new Map(JSON.parse(readFileSync(`${kept}.json`, "utf8")));
    } else {
      await this.#storeAnew(turns);
      if (kept) {
        cpSync(this.#dir, kept, { recursive: true });
        writeFileSync(`${kept}.json`, JSON.stringify([...this.#turns]));
      }
    }
    const lost = turns.length - this.#turns.size;
    if (lost > 0) console.error(`${this.name} gave ${lost} of the turns no id of their own`);
  }

  async #storeAnew(turns) {
    const ids = this.#peer.store.command ? this.#storeByCommand(turns) : await this.#storeByTool(turns);
    for (const [i, id] of ids.entries()) if (id && !this.#turns.has(id)) this.#turns.set(id, turns[i].id);
    if (this.#turns.size === 0) throw new Error(`${this.name} gave no id for any turn`);
  }

  #storeByCommand(turns) {
    const { command, args } = this.#fill(this.#peer.store);
    const input = turns.map((turn) => `${JSON.stringify(turn)}\n`).join("");
    const options = { ...this.#place(), input, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 30 };
    return execFileSync(command, args, options).trimEnd().split("\n");
  }

  async #storeByTool(turns) {
    await this.restart();
    const ids = [];
    for (const turn of turns) ids.push(JSON.parse(await this.#call(this.#peer.store, turn))[this.#peer.store.id]);
    await this.#client.close();
    return ids;
  }

  #place() {
    return { cwd: this.#dir, env: { PATH: process.env.PATH, HOME: this.#dir, ...this.#fill(this.#peer.env ?? {}) } };
  }

  async restart() {
    const { command, args } = this.#fill(this.#peer);
    this.#client = new Client({ name: "bench", version: "1" });
    await this.#client.connect(new StdioClientTransport({ command, args, ...this.#place(), stderr: "ignore" }));
  }

  search(query) {
    return this.#call(this.#peer.search, { query });
  }

  /** The turns whose ids are in the reply, in its order. */
  ranking(query, reply) {
    const places = [...this.#turns].map(([id, turn]) => ({ turn, at: reply.indexOf(id) })).filter(({ at }) => at >= 0);
    if (places.length === 0) console.error(`${this.name} named no turn for "${query}"`);
    return places.sort((a, b) => a.at - b.at).map(({ turn }) => turn);
  }

  resident() {
    return residentOf(this.#client.transport.pid);
  }

  async close() {
    await this.#client?.close();
    rmSync(this.#dir, { recursive: true, force: true });
  }
}

/** Returns the resident memory of a process and its descendants, in MB. Linux only. */
function residentOf(pid) {
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [],
  );
  return children.reduce((sum, child) => sum + residentOf(child), memoryOf(pid).now);
}
