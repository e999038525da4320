import { Compass } from "lucide-react";
import { useLayoutEffect, useRef } from "react";
import { useBlockList } from "../api/queries";
import { useSettings } from "../api/settings";
import { useCommands } from "../frame/commands";
import { href, navigate, useRoute } from "../frame/router";

/**
 * Opens the guided set-up, unless the address names a screen or the vault is in use. Until the user has begun it, it
 * gives way to the first thing that is stored from elsewhere.
 */
export function FirstRun() {
  const stage = useSettings().data?.["first-run"];
  const blocks = useBlockList();
  const { path } = useRoute();
  const unused = blocks.length === 1 && blocks.every((block) => !block.memories && !block.messages);
  const due = stage === "started" || (stage === "new" && unused);
  const offered = useRef(false);
  useLayoutEffect(() => {
    if (path === "" && due && !offered.current) {
      offered.current = true;
      navigate(href("welcome"), { replace: true });
    } else if (path === "welcome" && offered.current && stage === "new" && !unused) {
      offered.current = false;
      navigate(href("home"), { replace: true });
    }
  }, [path, due, stage, unused]);
  useCommands([{ title: "Run the guided set-up", icon: Compass, run: () => navigate(href("welcome")) }]);
  return null;
}
