import { useEffect, useState } from "react";
import { catchUp } from "../api/cache";
import { ApiError, api, result } from "../api/client";
import type { HostState } from "../api/desktop";

export type ServiceState = { phase: "starting" | "serving" | "locked" | "stopped" } | { phase: "failed"; error: Error };

/** An ingest changes the vault many times a second. The window reloads at most this often. */
const throttleMs = 400;
/** A large vault takes longer to reload, so the window rests this many times as long, up to a limit. */
const restFactor = 4;
const longestRestMs = 3000;

/** Follows the service for as long as the app is mounted, and shows each change. */
export function useService() {
  const [state, setState] = useState<ServiceState>({ phase: "starting" });
  useEffect(() => {
    const unmounted = new AbortController();
    follow(unmounted.signal, (next) =>
      setState((last) => (last.phase === next.phase && next.phase !== "failed" ? last : next)),
    );
    return () => unmounted.abort();
  }, []);
  return { state, start: async () => setState(await askHost("POST")) };
}

async function follow(signal: AbortSignal, report: (state: ServiceState) => void) {
  let after = 0;
  let served = false;
  while (!signal.aborted) {
    let rest = throttleMs;
    try {
      const now = await result(api.GET("/v1/changes", { params: { query: { after } }, signal }));
      const { revision, locked } = now;
      // Only a new page is sure to hold no text: caches, drafts and toasts all go with the old one.
      if (locked && served) return location.reload();
      served = !locked;
      report({ phase: locked ? "locked" : "serving" });
      const began = performance.now();
      // What failed to load during a gap in the feed is tried again, though nothing has changed.
      await catchUp(now, after === 0);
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
