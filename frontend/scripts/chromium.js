import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const names = ["chromium", "chromium-browser", "google-chrome"];

/** Starts the browser that CHROMIUM names, or else the one on PATH. Nothing is downloaded. */
export function launchChromium(env = process.env) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("There is no Chromium on PATH. Install it, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, env, args: ["--disable-gpu", "--disable-quic"] });
}
