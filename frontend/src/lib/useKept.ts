import { useEffect, useState } from "react";
import { cache, keyOf } from "../api/cache";

/**
 * State that is still there when the user comes back to a screen within a few minutes. It may hold typed text, so it
 * is kept with the vault's data, in RAM, and goes when that does.
 */
export function useKept<Value>(name: string, initial: Value) {
  const state = useState(() => cache.getQueryData<Value>(keyOf("kept", name)) ?? initial);
  const [value] = state;
  useEffect(() => () => void cache.setQueryData<Value>(keyOf("kept", name), () => value), [name, value]);
  return state;
}
