import { useEffect } from "react";
import { useChange } from "../api/act";
import { api, result } from "../api/client";

/**
 * Waits until all that the followed histories hold can be searched. It is no query: the window lets those end before it
 * shows a change, and the counts should grow meanwhile.
 */
export function useReading() {
  const { mutate, data, error } = useChange(() => result(api.POST("/v1/sources/read", { body: {} })));
  useEffect(() => mutate(undefined), [mutate]);
  const problems = data?.sources.flatMap(({ title, problem }) => (problem ? `${title}: ${problem}` : [])) ?? [];
  return { reading: !data && !error, problems: error ? [error.message] : problems };
}
