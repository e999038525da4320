import { api, at, result, type Schemas } from "./client";
import { useGet } from "./read";

export type Settings = Record<string, string | undefined>;

const byKey = ({ settings }: Schemas["SettingList"]): Settings =>
  Object.fromEntries(settings.map(({ key, value }) => [key, value]));

/** The values of `cairn config`, by key. */
export const useSettings = () => useGet("/v1/settings", {}, { select: byKey });

export function putSetting(ref: string, value: string | boolean, block?: string) {
  return result(api.PUT("/v1/settings/{ref}", { ...at(ref), body: { value: String(value), block } }));
}
