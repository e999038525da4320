// An unprivileged account with a home of its own, outside the checkout. Under root it is nobody.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { getDefaultEnvironment } from "@modelcontextprotocol/sdk/client/stdio.js";
import { models } from "../rig.js";

const NOBODY = 65534;
export const isRoot = process.getuid?.() === 0;

export class Account {
  /** What Cairn's programs are run through: Wine, or nothing. */
  runner = [];
  #endings = [];

  constructor(test) {
    this.dir = realpathSync(mkdtempSync(join(tmpdir(), "cairn-install-")));
    chmodSync(this.dir, 0o755);
    this.home = join(this.dir, "Zoë Test #1 100%");
    // Where it is by default on Linux, among the folders that an install writes to.
    this.vault = join(this.home, ".local", "share", "cairn");
    mkdirSync(this.home);
    cpSync(models, join(this.dir, "models"), { recursive: true });
    this.env = {
      ...getDefaultEnvironment(),
      HOME: this.home,
      USERPROFILE: this.home,
      LANG: "C.UTF-8",
      CAIRN_HOME: this.vault,
      CAIRN_MODELS: join(this.dir, "models"),
      HF_HUB_OFFLINE: "1",
      // A bus that is not there, so that no real keychain is ever asked.
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.dir, "no-bus")}`,
    };
    if (isRoot) this.env.PATH = "/usr/local/bin:/usr/bin:/bin";
    this.own();
    test.after(async () => {
      for (const end of this.#endings.reverse()) await end().catch((error) => test.diagnostic(`${error}`));
      rmSync(this.dir, { recursive: true, force: true, maxRetries: 10 });
    });
  }

  /** They run last first. */
  atEnd(end) {
    this.#endings.push(end);
  }

  own() {
    if (isRoot) execFileSync("chown", ["-R", `${NOBODY}:${NOBODY}`, this.dir]);
  }

  /** Copies a file to where the account can read it. */
  download(file) {
    const copy = join(mkdtempSync(join(this.dir, "download-")), "package");
    cpSync(file, copy);
    this.own();
    return copy;
  }

  /** Returns the program and arguments that run the words as this account. */
  command(words) {
    const [command, ...args] = isRoot
      ? ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups", ...words]
      : words;
    return { command, args };
  }

  async run(words, options = {}) {
    const { command, args } = this.command(words);
    return (await promisify(execFile)(command, args, { env: this.env, cwd: this.dir, timeout: 180_000, ...options }))
      .stdout;
  }

  /** Starts a program that runs until the test ends. */
  start(words, stdio = "ignore") {
    const { command, args } = this.command(words);
    const child = spawn(command, args, { env: this.env, cwd: this.dir, stdio });
    const ended = once(child, "exit");
    this.atEnd(async () => child.kill() && ended);
    return child;
  }

  async startDisplay() {
    const xvfb = this.start(
      ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x860x24", "-nolisten", "tcp", "-noreset"],
      ["ignore", "pipe", "ignore"],
    );
    this.env.DISPLAY = `:${`${await once(xvfb.stdout, "data")}`.trim()}`;
  }

  /** Gives a path that Cairn printed as this process must spell it. */
  local(path) {
    return path;
  }

  has(path) {
    return existsSync(this.local(path));
  }
}
