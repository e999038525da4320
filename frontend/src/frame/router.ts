import { createStore } from "../lib/store";

/** `#/blocks/ID?tab=core`. A browser writes addresses to disk, so they hold ids and never remembered or typed text. */
export interface Route {
  path: string;
  id: string;
  params: URLSearchParams;
}

function read(): Route {
  const [place = "", query] = location.hash.split("?");
  const [, path = "", id = ""] = place.split("/");
  return { path, id, params: new URLSearchParams(query) };
}

const route = createStore(read());
window.addEventListener("hashchange", () => route.set(read()));

export const useRoute = route.use;

export function href(path: string, id?: string, params: Record<string, string | undefined> = {}): string {
  const query = new URLSearchParams(Object.entries(params).filter((pair): pair is [string, string] => !!pair[1]));
  return `#/${path}${id ? `/${id}` : ""}${String(query) && `?${query}`}`;
}

/** With `replace`, Back skips the place that is being left. */
export function navigate(to: string, { replace = false } = {}) {
  if (to === location.hash) return;
  history[replace ? "replaceState" : "pushState"](null, "", to);
  route.set(read());
}
