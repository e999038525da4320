import type { Schemas } from "./client";

// The JSON of the routes under /desktop, copied by hand from Go because the OpenAPI document does not have them.

export interface Tool {
  id: string;
  title: string;
  /** It can run hooks. */
  hooks: boolean;
  /** It is for working on code, and so is offered the history of repositories. */
  codes: boolean;
  installed: boolean;
  configured: boolean;
  hooked: boolean;
  problem?: Schemas["Failure"];
}

export interface Connected {
  notes?: string[];
}

export interface FoundProject {
  project: string;
  conversations: number;
  /** Without a rule it goes to the Block for repositories. */
  repository: boolean;
}

export interface ToolList {
  tools: Tool[];
  /** What any other client must start. */
  command: string;
}

export interface HistoryList {
  histories: Schemas["Source"][];
  home: string;
}

export interface FoundProjects {
  projects: FoundProject[];
  partial: boolean;
  ages: number[];
}

/** The JSON of `cairn ingest`. */
export interface Imported {
  ingest?: string;
  conversations: number;
  messages: number;
  memories: number;
  /** The commands, changed files and commits of episodes. */
  steps: number;
  known: number;
  unchanged: number;
  blocks: Record<string, number>;
  left_out: Record<string, number>;
  redacted: Record<string, number>;
  skips: { path: string; line?: number; reason: string; count: number; problem: boolean }[];
}

export interface ExportRequest {
  format: "zip" | "markdown" | "csv";
  blocks: string[];
  user: string;
  since: string;
  until: string;
  visibility: string;
  redact: boolean;
  passphrase: string;
  recipient: string;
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

export interface HostState {
  phase: "starting" | "owning" | "attached" | "stopped" | "failed";
  failure?: Schemas["Failure"];
}
