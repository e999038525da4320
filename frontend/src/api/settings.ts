import { useQuery } from "@tanstack/react-query";
import { api, result } from "./client";

export type Settings = Record<string, string | undefined>;

/** The values of `cairn config`, by key. */
export function useSettings() {
  return useQuery({
    queryKey: ["settings"],
    queryFn: async ({ signal }): Promise<Settings> => {
      const { settings } = await result(api.GET("/v1/settings", { signal }));
      return Object.fromEntries(settings.map(({ key, value }) => [key, value]));
    },
  });
}

export function putSetting(ref: string, value: string | boolean, block?: string) {
  return result(api.PUT("/v1/settings/{ref}", { params: { path: { ref } }, body: { value: String(value), block } }));
}
