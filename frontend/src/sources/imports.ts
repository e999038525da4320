import type { Imported } from "../api/desktop";
import { askMachine } from "../api/machine";
import { useGet } from "../api/read";
import { createStore } from "../lib/store";
import { lastName } from "./rules";

/** A browser gives a file's content. The native window gives the path of what is dropped on it. */
type Input = File | string;

export interface Import {
  key: number;
  name: string;
  input: Input;
  block: string;
  state: "queued" | "reading" | "done" | "failed" | "stopped";
  began?: number;
  stop: AbortController;
  /** How much has been handed over, from 0 to 1, where that tells how far it is. */
  share?: number;
  result?: Imported;
  error?: Error;
}

const pieceBytes = 2 << 20;

/** They go on while another screen is open. */
export const imports = createStore<Import[]>([]);

/** The Block that new imports go to. Without one they follow the project rules. */
export const importBlock = createStore("");

/** What earlier runs, and those under way, have stored. The latest first. */
export function useIngests() {
  return useGet("/v1/ingests").data?.ingests.filter((run) => !run.undone_at && run.messages + run.memories > 0);
}

let queue = Promise.resolve();
let lastKey = 0;

function update(key: number, change: Partial<Import>) {
  imports.set(imports.get().map((job) => (job.key === key ? { ...job, ...change } : job)));
}

/** One at a time, in order, so that each reports what was new in it. */
export function startImports(inputs: Input[]) {
  for (const input of inputs) {
    const name = typeof input === "string" ? lastName(input) : input.name;
    const job: Import = {
      key: ++lastKey,
      name,
      input,
      block: importBlock.get(),
      state: "queued",
      stop: new AbortController(),
    };
    imports.set([...imports.get(), job]);
    queue = queue.then(() => (job.stop.signal.aborted ? undefined : carryOut(job)));
  }
}

export function stopImport({ key, stop }: Import) {
  update(key, { state: "stopped" });
  stop.abort();
}

export function dismissImport({ key }: Import) {
  imports.set(imports.get().filter((job) => job.key !== key));
}

async function carryOut({ key, name, input, block, stop: { signal } }: Import) {
  update(key, { state: "reading", began: Date.now() });
  try {
    const result = await runImport<Imported>(input, { name, block }, signal, (share) => update(key, { share }));
    update(key, { state: "done", result });
  } catch (error) {
    if (!signal.aborted)
      update(key, { state: "failed", error: error instanceof Error ? error : new Error(String(error)) });
  }
}

/** Has the cairn command read a file, and returns its JSON. `how` is the rest of importRequest in desktop/machine. */
export async function runImport<Result>(
  input: Input,
  how: object,
  signal?: AbortSignal,
  onShare?: (share?: number) => void,
): Promise<Result> {
  type RunState = { id: string; result?: Result };
  const file = typeof input === "string" ? undefined : input;
  let run = await askMachine<RunState>("POST", "imports", file ? how : { ...how, path: input });
  try {
    for (let sent = 0; file && sent < file.size && !run.result; sent += pieceBytes) {
      onShare?.(sent / file.size);
      run = await askMachine<RunState>("PUT", `imports/${run.id}`, await pieceOf(file, sent), signal);
    }
    // An archive is read only once all of it has come.
    onShare?.(undefined);
    while (!run.result) run = await askMachine<RunState>("POST", `imports/${run.id}/end`, undefined, signal);
    return run.result;
  } catch (error) {
    // If this fails too, the run is ended once nobody has asked about it for a while.
    await askMachine("DELETE", `imports/${run.id}`).catch(() => {});
    throw error;
  }
}

/** As bytes, because WebKitGTK cannot send a Blob to the app's own scheme. */
async function pieceOf(file: File, start: number) {
  try {
    return await file.slice(start, start + pieceBytes).arrayBuffer();
  } catch {
    throw new Error("It cannot be read. If it is a folder, zip it or add the files in it.");
  }
}
