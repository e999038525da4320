import { Monitor, Moon, Sun } from "lucide-react";
import { useLayoutEffect } from "react";
import { changeSetting, useSettings } from "../api/settings";
import { useCommands } from "../frame/commands";

export const themes = [
  { value: "system", label: "System", icon: Monitor, query: "(prefers-color-scheme: dark)" },
  { value: "light", label: "Light", icon: Sun, query: "not all" },
  { value: "dark", label: "Dark", icon: Moon, query: "all" },
];

let darkRules: CSSMediaRule[] | undefined;

/** Turns the style sheets' dark rules on or off, so that each theme is written once and the system's needs no script. */
function applyTheme(value: string, query: string) {
  darkRules ??= [...document.styleSheets]
    .flatMap((sheet) => [...sheet.cssRules])
    .filter(
      (rule): rule is CSSMediaRule => rule instanceof CSSMediaRule && /scheme:\s*dark/.test(rule.media.mediaText),
    );
  for (const rule of darkRules) rule.media.mediaText = query;
  document.documentElement.style.colorScheme = value === "system" ? "" : value;
}

/** Keeps the window in the chosen theme. */
export function Appearance() {
  const chosen = useSettings().data?.appearance;
  useLayoutEffect(() => {
    const theme = themes.find(({ value }) => value === chosen);
    if (theme) applyTheme(theme.value, theme.query);
  }, [chosen]);
  useCommands(
    themes.map(
      ({ value, icon }) =>
        value !== chosen && {
          title: `Use the ${value} theme`,
          icon,
          run: () => changeSetting("Appearance", "appearance", value),
        },
    ),
  );
  return null;
}
