import { act } from "./act";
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

export const tellOfSetting = (title: string) => ({ message: `Changed “${title}”` });

/** Its toast has the setting's title in the window. The service would name its key. */
export const changeSetting = (title: string, ...setting: Parameters<typeof putSetting>) =>
  act(() => putSetting(...setting), tellOfSetting(title));
