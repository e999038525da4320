import { ApiError, reach } from "../api/client";
import type { ExportRequest, ImportedBundle } from "../api/desktop";
import { spellDay, today } from "../lib/days";
import { chooseSavePath, download, inWindow } from "../lib/native";
import { runImport } from "../sources/imports";

export type Format = ExportRequest["format"];
export type Mode = "merge" | "replace" | "new";

function fileName({ format, passphrase, recipient }: ExportRequest): string {
  const stem = `cairn-${spellDay(today())}`;
  const name = { zip: `${stem}.zip`, markdown: `${stem}-notes.zip`, csv: `${stem}.csv` }[format];
  if (passphrase || recipient) return `${name}.age`;
  // The window can make a folder. A browser can only download a zip of one.
  return format === "markdown" && inWindow() ? `${stem}-notes` : name;
}

/** Saves an export where the user says, or downloads it. It returns where it went, or nothing if the user cancels. */
export async function saveExport(request: ExportRequest): Promise<string | undefined> {
  const name = fileName(request);
  const path = inWindow() ? await chooseSavePath("Export", name) : "";
  if (path === undefined) return undefined;
  const response = await reach("/desktop/machine/exports", {
    method: "POST",
    body: JSON.stringify({ ...request, path }),
  });
  if (!response.ok) throw new ApiError(await response.json().catch(() => undefined));
  if (!path) download(name, await response.blob());
  return path || name;
}

export function importBundle(
  input: File | string,
  bundle: { mode: Mode; secret: string; dry_run: boolean },
  signal?: AbortSignal,
) {
  return runImport<ImportedBundle>(input, { bundle }, signal);
}
