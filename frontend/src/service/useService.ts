import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { ApiError, api, result, type Schemas } from "../api/client";

export type ServiceState = { phase: "starting" | "serving" | "locked" | "stopped" } | { phase: "failed"; error: Error };

/** host.State in Go. */
interface HostState {
  phase: "starting" | "owning" | "attached" | "stopped" | "failed";
  failure?: Schemas["Failure"];
}

/** An ingest changes the vault many times a second. The window reloads at most this often. */
const throttleMs = 400;
/** A large vault takes longer to reload, so the window rests this many times as long, up to a limit. */
const restFactor = 4;
const longestRestMs = 3000;

/** Follows the service for as long as the app is mounted, and marks all data stale at each change. */
export function useService() {
  const queries = useQueryClient();
  const [state, setState] = useState<ServiceState>({ phase: "starting" });
  useEffect(() => {
    const unmounted = new AbortController();
    follow(queries, unmounted.signal, (next) =>
      setState((last) => (last.phase === next.phase && next.phase !== "failed" ? last : next)),
    );
    return () => unmounted.abort();
  }, [queries]);
  return { state, start: async () => setState(await askHost("POST")) };
}

async function follow(queries: QueryClient, signal: AbortSignal, report: (state: ServiceState) => void) {
  let after = 0;
  let served = false;
  while (!signal.aborted) {
    let rest = throttleMs;
    try {
      const { revision, locked } = await result(api.GET("/v1/changes", { params: { query: { after } }, signal }));
      // Only a new page is sure to hold no text: caches, drafts, toasts and undo all go with the old one.
      if (locked && served) return location.reload();
      served = !locked;
      report({ phase: locked ? "locked" : "serving" });
      const began = performance.now();
      if (revision !== after) await refresh(queries);
      if (after) rest = Math.min(longestRestMs, Math.max(rest, restFactor * (performance.now() - began)));
      after = revision;
    } catch {
      if (signal.aborted) return;
      after = 0;
      report(await askHost("GET"));
    }
    await new Promise((resume) => setTimeout(resume, rest));
  }
}

async function refresh(queries: QueryClient) {
  // A closed window loads nothing: stale queries reload when it shows again.
  const refetchType = document.hidden ? "none" : "active";
  // A first load that is under way may have read the vault before the change, and is not restarted. So let it end.
  await queries.refetchQueries({ fetchStatus: "fetching" }, { cancelRefetch: false });
  await queries.invalidateQueries({ refetchType });
}

/** Asks the app's own process, which knows why there is no service. POST also has it start one. */
async function askHost(method: "GET" | "POST"): Promise<ServiceState> {
  try {
    const { phase, failure }: HostState = await (await fetch("/desktop/service", { method })).json();
    if (phase === "failed") return { phase, error: new ApiError(failure) };
    return { phase: phase === "stopped" ? phase : "starting" };
  } catch {
    return { phase: "failed", error: new ApiError({ message: "Cairn has quit.", hint: "Open it again." }) };
  }
}
