import { askMachine } from "../api/machine";
import { createStore } from "../lib/store";
import { lastName } from "./rules";

/** The JSON of `cairn ingest`. */
export interface Imported {
  ingest?: string;
  conversations: number;
  messages: number;
  memories: number;
  known: number;
  unchanged: number;
  blocks: Record<string, number>;
  left_out: Record<string, number>;
  redacted: Record<string, number>;
  skips: { path: string; line?: number; reason: string; count: number; problem: boolean }[];
}

/** A browser gives a file's content. The native window gives the path of what is dropped on it. */
type Input = File | string;

export interface Import {
  key: number;
  name: string;
  input: Input;
  block: string;
  state: "queued" | "reading" | "done" | "failed" | "stopped";
  /** The id of its run, while there is one. */
  run?: string;
  /** How much has been handed over, from 0 to 1, where that tells how far it is. */
  share?: number;
  result?: Imported;
  error?: Error;
}

type RunState = { id: string; result?: Imported };

const pieceBytes = 2 << 20;

/** They go on while another screen is open. */
export const imports = createStore<Import[]>([]);

/** The Block that new imports go to. Without one they follow the project rules. */
export const importBlock = createStore("");

let queue = Promise.resolve();
let lastKey = 0;

const stateOf = (key: number) => imports.get().find((job) => job.key === key)?.state;

function update(key: number, change: Partial<Import>) {
  imports.set(imports.get().map((job) => (job.key === key ? { ...job, ...change } : job)));
}

/** One at a time, in order, so that each reports what was new in it. */
export function startImports(inputs: Input[]) {
  for (const input of inputs) {
    const name = typeof input === "string" ? lastName(input) : input.name;
    const job: Import = { key: ++lastKey, name, input, block: importBlock.get(), state: "queued" };
    imports.set([...imports.get(), job]);
    queue = queue.then(() => (stateOf(job.key) === "queued" ? carryOut(job) : undefined));
  }
}

export function stopImport({ key, run }: Import) {
  update(key, { state: "stopped" });
  if (run) endRun(run);
}

export function dismissImport({ key }: Import) {
  imports.set(imports.get().filter((job) => job.key !== key));
}

/** If this fails, the run is ended once nobody has asked about it for a while. */
const endRun = (id: string) => askMachine("DELETE", `imports/${id}`).catch(() => {});

async function carryOut({ key, name, input, block }: Import) {
  const wanted = () => stateOf(key) === "reading";
  const file = typeof input === "string" ? undefined : input;
  let run: RunState | undefined;
  update(key, { state: "reading" });
  try {
    run = await askMachine<RunState>("POST", "imports", file ? { name, block } : { path: input, block });
    update(key, { run: run.id });
    for (let sent = 0; file && sent < file.size && !run.result && wanted(); sent += pieceBytes) {
      update(key, { share: sent / file.size });
      run = await askMachine<RunState>("PUT", `imports/${run.id}`, await pieceOf(file, sent));
    }
    // An archive is read only once all of it has come.
    update(key, { share: undefined });
    while (!run.result && wanted()) run = await askMachine<RunState>("POST", `imports/${run.id}/end`);
    if (run.result) return update(key, { state: "done", result: run.result });
  } catch (error) {
    if (wanted()) update(key, { state: "failed", error: error instanceof Error ? error : new Error(String(error)) });
  }
  if (run) await endRun(run.id);
}

/** As bytes, because WebKitGTK cannot send a Blob to the app's own scheme. */
async function pieceOf(file: File, start: number) {
  try {
    return await file.slice(start, start + pieceBytes).arrayBuffer();
  } catch {
    throw new Error("It cannot be read. If it is a folder, zip it or add the files in it.");
  }
}
