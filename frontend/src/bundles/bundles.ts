import { ApiError, reach } from "../api/client";
import { spellDay, today } from "../lib/days";
import { chooseSavePath, download, inWindow } from "../lib/native";
import { runImport } from "../sources/imports";

export type Format = "zip" | "markdown" | "csv";
export type Mode = "merge" | "replace" | "new";

/** exportRequest in desktop/machine. */
export interface ExportRequest {
  format: Format;
  blocks: string[];
  user: string;
  since: string;
  until: string;
  visibility: string;
  redact: boolean;
  passphrase: string;
  recipient: string;
}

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

interface Counts {
  added: number;
  memories: number;
  messages: number;
  core: number;
  updated: number;
  known: number;
  archived: number;
  removed: number;
}

interface ImportedBlock extends Counts {
  name: string;
  new: boolean;
  deleted?: boolean;
  visibility?: string;
  message_days?: number;
  readers: string[];
}

/** The JSON of `cairn import`. */
export interface ImportedBundle extends Counts {
  bundle: { created_at: string; narrowed_by?: string[]; redacted?: boolean };
  blocks: ImportedBlock[];
  rules: number;
  settings: number;
  left_out: Record<string, number>;
  redacted: Record<string, number>;
}

export function importBundle(
  input: File | string,
  bundle: { mode: Mode; secret: string; dry_run: boolean },
  signal?: AbortSignal,
) {
  return runImport<ImportedBundle>(input, { bundle }, signal);
}
