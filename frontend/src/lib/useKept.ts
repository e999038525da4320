import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";

/**
 * State that is still there when the user comes back to a screen within a few minutes. It may hold typed text, so it
 * is kept with the vault's data, in RAM, and goes when that does.
 */
export function useKept<Value>(name: string, initial: Value) {
  const queries = useQueryClient();
  const state = useState(() => queries.getQueryData<Value>(["kept", name]) ?? initial);
  const [value] = state;
  useEffect(() => () => void queries.setQueryData<Value>(["kept", name], () => value), [queries, name, value]);
  return state;
}
