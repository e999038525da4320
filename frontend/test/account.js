// Made-up AI tools and histories, for a Sandbox's home.
import { appendFileSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export function writeIn(box, name, content) {
  const path = join(box.folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export const readIn = (box, name) => readFileSync(join(box.folder, name), "utf8");

export const cursorConfig = '{\n  // mine\n  "mcpServers": { "other": { "command": "other" } }\n}\n';

/** Claude Code and Cursor, and a Codex whose configuration does not parse. */
export function installTools(box) {
  writeIn(box, ".claude/settings.json", "{}\n");
  writeIn(box, ".cursor/mcp.json", cursorConfig);
  writeIn(box, ".codex/config.toml", "model = \n");
}

let said = 0;

/** Adds to a Claude Code transcript of the project ~/code/PROJECT. The turns alternate, the user first. */
export function chat(box, project, title, ...turns) {
  const cwd = join(realpathSync(box.folder), "code", project);
  const sessionId = title.toLowerCase().replaceAll(/\W+/g, "-");
  const records = turns.map((text, i) => {
    const type = i % 2 ? "assistant" : "user";
    const timestamp = new Date(Date.UTC(2026, 2, 1) + ++said * 3_600_000).toISOString();
    const message = { role: type, content: [{ type: "text", text }] };
    return {
      type,
      cwd,
      sessionId,
      uuid: `turn-${said}`,
      parentUuid: i ? `turn-${said - 1}` : null,
      timestamp,
      message,
    };
  });
  records.push({ type: "ai-title", sessionId, aiTitle: title });
  const folder = join(box.folder, ".claude", "projects", project);
  mkdirSync(folder, { recursive: true });
  appendFileSync(join(folder, `${sessionId}.jsonl`), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return cwd;
}

export function writeHistory(box) {
  chat(box, "acme", "Choosing the billing store", "We chose Postgres for billing.", "Good: it gives you transactions.");
  chat(box, "acme", "Staging deploys", "Staging deploys need --no-warm.", "Noted, I will pass that flag.");
  chat(box, "garden", "Tomato seedlings", "When do I repot the tomato seedlings?", "Once they have two true leaves.");
  chat(box, "diary", "A private matter", "The locker word is quillwort.", "I will keep that in mind.");
}

export const saidIn = async (box, block) =>
  (await box.cairn("messages", "--block", block)).messages.map((message) => message.text);

export const grantsOf = async (box, name) =>
  (await box.cairn("clients")).clients
    .find((client) => client.name === name)
    ?.grants.map((g) => `${g.block}:${g.right}`);
