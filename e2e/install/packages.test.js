// Installs each package that `make test-install` has put in build/dist, and takes it through a user's journey.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { repo, until } from "../rig.js";
import { Account, isRoot } from "./account.js";
import { journey } from "./journey.js";
import { useWine } from "./wine.js";

const current = readFileSync(join(repo, "backend/version/version.go"), "utf8").match(/number = "(.+)"/)[1];
const arch = process.arch === "x64" ? "amd64" : process.arch;
const only = (...systems) => ({ skip: !systems.includes(process.platform) && "for another system" });

/** `name` has % for the version. */
function built(name, version) {
  return join(repo, "build", "dist", version ? "older" : "", name.replace("%", version ?? current));
}

function under(prefix) {
  return {
    cairn: join(prefix, "bin/cairn"),
    desktop: join(prefix, "bin/cairn-desktop"),
    notices: join(prefix, "share/doc/cairn/THIRD-PARTY-NOTICES.txt"),
  };
}

test("deb", { skip: !existsSync("/usr/bin/apt-get") && "for Debian and its relatives" }, async (t) => {
  assert.ok(!existsSync("/usr/bin/cairn"), "Cairn is installed here, and this test would remove it");
  const account = new Account(t);
  await account.startDisplay();
  const dpkg = async (...args) => execFileSync(isRoot ? "env" : "sudo", ["dpkg", ...args]);
  await journey(t, account, {
    ...under("/usr"),
    install: (version) => dpkg("--install", built(`cairn_%_${arch}.deb`, version)),
    uninstall: () => dpkg("--purge", "cairn"),
  });
});

test("tarball", only("linux"), async (t) => {
  const account = new Account(t);
  await account.startDisplay();
  const prefix = join(account.home, ".local");
  // Through a link in another folder, the libraries must still be found.
  const link = join(account.dir, "cairn");
  await account.run(["ln", "-s", under(prefix).cairn, link]);
  await journey(t, account, {
    ...under(prefix),
    cairn: link,
    async install(version) {
      const file = account.download(built(`cairn-%-linux-${arch}.tar.gz`, version));
      await account.run(["sh", "-c", "tar xzf package && cairn-*/install.sh"], { cwd: dirname(file) });
      rmSync(dirname(file), { recursive: true });
    },
    uninstall: () => account.run([join(prefix, "lib/cairn/uninstall.sh")]),
  });
});

test("clone", only("linux"), async (t) => {
  const account = new Account(t);
  await account.startDisplay();
  const [origin, clone] = [join(account.dir, "origin.git"), join(account.dir, "my clone")];
  execFileSync("git", ["clone", "--quiet", "--bare", "--no-local", repo, origin]);
  account.own();
  await account.run(["git", "clone", "--quiet", pathToFileURL(origin).href, `${clone}.away`]);
  // The tools and their settings are the developer's. So are the caches, unless that is root: then the build is a cold one.
  const { MAKEFLAGS, MAKELEVEL, ...inherited } = process.env;
  const env = Object.fromEntries(Object.entries(inherited).filter(([name]) => !/^(npm_|NODE_TEST|XDG_)/.test(name)));
  const goCaches = JSON.parse(execFileSync("go", ["env", "-json", "GOCACHE", "GOMODCACHE", "GOENV"]));
  Object.assign(env, isRoot ? {} : goCaches, account.env, { PATH: process.env.PATH });
  // Between runs of make the clone is elsewhere, so nothing installed can depend on it.
  const make = async (...args) => {
    renameSync(`${clone}.away`, clone);
    await account
      .run(["make", ...args], { cwd: clone, env, timeout: 0 })
      .finally(() => renameSync(clone, `${clone}.away`));
  };
  await journey(t, account, {
    ...under(join(account.home, ".local")),
    install: (version) => make("install", `VERSION=${version ?? current}`),
    uninstall: () => make("uninstall"),
  });
});

test("windows", only("linux", "win32"), async (t) => {
  const account = new Account(t);
  if (process.platform === "linux") {
    await account.startDisplay();
    await useWine(account);
  }
  const run = (...words) => account.run([...account.runner, ...words]);
  const registered = run("reg", "query", "HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\Cairn");
  await assert.rejects(registered, "Cairn is installed here, and this test would remove it");
  const inWine = account.runner.length > 0;
  const folder = inWine
    ? `${(await run("cmd", "/c", "echo", "%LOCALAPPDATA%")).trim()}\\Programs\\Cairn`
    : join(account.dir, "Cairn");
  // Longer than NSIS can hold.
  const others = Array.from({ length: 100 }, (_, i) => `C:\\Program Files\\Tool ${i}`).join(";");
  if (inWine) await run("reg", "add", "HKCU\\Environment", "/v", "Path", "/d", others, "/f");
  const path = async () => (await run("reg", "query", "HKCU\\Environment", "/v", "Path")).match(/_SZ +(.*)/)[1].trim();
  const before = await path();
  await journey(t, account, {
    cairn: `${folder}\\cairn.exe`,
    desktop: inWine ? undefined : `${folder}\\cairn-desktop.exe`,
    notices: `${folder}\\THIRD-PARTY-NOTICES.txt`,
    async install(version) {
      const file = account.download(built("cairn-%-windows-amd64-setup.exe", version));
      renameSync(file, `${file}.exe`);
      await run(`${file}.exe`, "/S", ...(inWine ? [] : [`/D=${folder}`]));
      assert.equal(await path(), `${before};${folder}`);
    },
    async uninstall() {
      // It copies itself elsewhere, and returns before that copy has finished.
      await run(`${folder}\\uninstall.exe`, "/S");
      await until("the uninstaller has finished", () => !account.has(`${folder}\\lib`));
      assert.equal(await path(), before);
    },
  });
});

test("dmg", only("darwin"), async (t) => {
  const account = new Account(t);
  const [app, volume] = [join(account.home, "Applications/Cairn.app"), join(account.dir, "volume")];
  const remove = async () => rmSync(app, { recursive: true, force: true });
  mkdirSync(dirname(app));
  await journey(t, account, {
    cairn: join(app, "Contents/MacOS/cairn"),
    desktop: join(app, "Contents/MacOS/cairn-desktop"),
    notices: join(app, "Contents/Resources/THIRD-PARTY-NOTICES.txt"),
    async install(version) {
      execFileSync("hdiutil", [
        "attach",
        "-nobrowse",
        "-mountpoint",
        volume,
        built(`cairn-%-macos-${arch}.dmg`, version),
      ]);
      await remove();
      execFileSync("ditto", [join(volume, "Cairn.app"), app]);
      execFileSync("hdiutil", ["detach", "-force", volume]);
      execFileSync("codesign", ["--verify", "--deep", "--strict", app]);
    },
    uninstall: remove,
  });
});
