import { api, result, type Schemas } from "../api/client";
import { useHistories } from "../api/machine";
import { useGet } from "../api/read";

export type Rule = Schemas["RuleInfo"];

/** Where a project goes, as a select holds it. No Block's name is empty or has a control character. */
export const noRule = "";
export const excluded = "\texcluded";

export const placeOf = (rule?: Rule) => (rule?.excluded ? excluded : (rule?.block ?? noRule));

export const useRules = () => useGet("/v1/rules", {}, { select: (list) => list.rules });

export type Placed = Schemas["RuleSet"] | Schemas["RuleList"];

export function placeProject(folder: string, place: string): Promise<Placed> {
  if (place === noRule) return result(api.DELETE("/v1/rules", { params: { query: { folder } } }));
  const body = place === excluded ? { folder, exclude: true } : { folder, block: place };
  return result(api.POST("/v1/rules", { body }));
}

export const lastName = (path: string) => path.split(/[\\/]/).filter(Boolean).at(-1) ?? path;

export const isWithin = (path: string, folder: string) =>
  path.startsWith(folder) && /^($|[\\/])/.test(path.slice(folder.length));

/** Writes paths in the user's folder with ~, and reads them back. */
export function useHomePaths() {
  const home = useHistories().data?.home;
  return {
    shorten: (path: string) => (home && path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path),
    expand: (path: string) => (home ? path.replace(/^~(?=$|[\\/])/, () => home) : path),
  };
}
