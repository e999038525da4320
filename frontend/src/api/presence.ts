import { api } from "./client";

/** A request this soon after a key or a click is the user's doing. Any other is the page refreshing itself. */
const attendedMs = 2000;
/** Reading sends no request, so the service is told now and then that somebody is there. */
const tellEveryMs = 30_000;

/** Keeps a window that is merely open from putting off the idle lock, and one in use from being locked. */
export function reportPresence() {
  let touched = Number.NEGATIVE_INFINITY;
  let told = touched;
  api.use({
    onRequest({ request }) {
      if (performance.now() - touched > attendedMs) request.headers.set("Cairn-Unattended", "true");
    },
  });
  const touch = () => {
    touched = performance.now();
    if (touched - told < tellEveryMs) return;
    told = touched;
    api.GET("/v1/presence").catch(() => {});
  };
  for (const type of ["keydown", "pointerdown", "wheel"]) {
    window.addEventListener(type, touch, { capture: true, passive: true });
  }
}
