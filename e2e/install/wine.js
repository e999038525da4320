// Gives an account a Windows of its own, under Wine.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export async function useWine(account) {
  const prefix = join(account.dir, "wine");
  const inWine = (path) => `Z:${path.replaceAll("/", "\\")}`;
  Object.assign(account.env, {
    WINEPREFIX: prefix,
    WINEDEBUG: "-all",
    // No Mono or Gecko to download, and no entries in the desktop's menu.
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
    CAIRN_HOME: inWine(account.env.CAIRN_HOME),
    CAIRN_MODELS: inWine(account.env.CAIRN_MODELS),
  });
  // Wine hands standard error on to the detached service, and a pipe there would never close.
  account.runner = ["sh", "-c", 'exec wine "$@" 2>/dev/null', "wine"];
  account.local = (path) => join(prefix, "dosdevices", path[0].toLowerCase() + path.slice(1).replaceAll("\\", "/"));
  account.atEnd(() => account.run(["sh", "-c", "wineserver -k; wineserver -w"]));
  // Wine's own services would otherwise start with each command, and hold its output open.
  await account.run([
    "sh",
    "-c",
    'mkdir "$WINEPREFIX" && (wineserver -p && wineboot && winecfg -v win10) >/dev/null 2>&1',
  ]);

  const random = account.local("C:\\windows\\system32\\bcryptprimitives.dll");
  if (!existsSync(random)) {
    const source = fileURLToPath(new URL("processprng.c", import.meta.url));
    execFileSync("x86_64-w64-mingw32-gcc", ["-shared", "-o", random, source, "-ladvapi32"]);
  }
}
