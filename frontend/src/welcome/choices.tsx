import { createContext, type ReactNode, useContext, useRef, useState } from "react";
import { putSetting, useSettings } from "../api/settings";
import type { Access } from "../clients/clients";
import { failureToast, toast } from "../ui/Toasts";

/** What the user has said otherwise than the set-up offered. */
interface Choices {
  starters?: string[];
  keepsCode?: boolean;
  access?: Access;
  hooks?: boolean;
  sharesCode?: boolean;
  /** Whether to follow each history, by its id. */
  following?: Record<string, boolean>;
  /** Each project's place, by its folder. */
  places?: Record<string, string>;
  repositories?: string;
}

const key = "first-run-choices";

const Chosen = createContext<[Choices, (change: Choices) => void]>([{}, () => {}]);

export const useChoices = () => useContext(Chosen);

/** Keeps the choices in the vault until the set-up ends. One that was lost would store what the user had kept out. */
export function KeepChoices({ children }: { children: ReactNode }) {
  const settings = useSettings().data;
  const [changed, setChanged] = useState<Choices>();
  const saved = useRef<Promise<unknown>>(Promise.resolve());
  if (!settings) return null;

  const choices: Choices = changed ?? JSON.parse(settings[key] || "{}") ?? {};
  const choose = (change: Choices) => {
    const next = { ...choices, ...change };
    setChanged(next);
    // One at a time, so that an earlier choice cannot overtake a later one.
    saved.current = saved.current
      .then(() => putSetting(key, JSON.stringify(next)))
      .catch((error: Error) => toast(failureToast(error)));
  };
  return <Chosen value={[choices, choose]}>{children}</Chosen>;
}
