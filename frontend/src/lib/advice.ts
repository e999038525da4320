/** Where the window has what a command does. The longest beginning of a command counts. */
const places: Record<string, string> = {
  http: "Settings › Ports",
  openmemory: "Settings › Ports",
  model: "Settings › Models",
  "config embedder": "Settings › Models",
  "config download-models": "Settings › Models",
  curator: "Settings › Curator",
  capture: "Sources",
  rules: "Sources",
  sources: "Sources",
  ingests: "Sources",
  inbox: "Inbox",
  grant: "Clients",
  revoke: "Clients",
  clients: "Clients",
  connect: "Clients",
  token: "Clients",
  share: "Sharing",
  snapshot: "Snapshots",
  verify: "Snapshots",
  "recovery-key": "Keys",
  passphrase: "Keys",
  keys: "Keys",
  erasures: "Erase",
  conflicts: "Review",
  decisions: "Review",
  "block create": "New Block",
};

export function placeFor(command: string): string | undefined {
  const [program, verb = "", object] = command.split(" ");
  return program === "cairn" ? (places[`${verb} ${object}`] ?? places[verb]) : undefined;
}

/** The service words its advice for every door, with what is only for the terminal in brackets. */
export function forWindow(advice: string): string {
  return advice
    .replace(/ \((--[^)]+|`cairn [^`]+`)\)/g, "")
    .replace(/\b([Rr])un (?=`([^`]+)`)/g, (run, initial, command) =>
      placeFor(command) ? `${initial === "R" ? "Go" : "go"} to ` : run,
    )
    .replace(/\bwith (?=`([^`]+)`)/g, (word, command) => (placeFor(command) ? "under " : word));
}
