import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import { BlockScreen } from "../blocks/BlockScreen";
import { FrameCommands } from "./FrameCommands";
import { MenuChoices } from "./MenuChoices";

export interface Screen {
  /** It is at `#/path`, or `#/path/ID`. */
  path: string;
  view: ComponentType<{ id: string }>;
  /** With a title and an icon it is in the sidebar and the palette. G, then its key, opens it. */
  title?: string;
  icon?: LucideIcon;
  key?: string;
  /** A hook: the number of things there that wait for the user. */
  useCount?: () => number | undefined;
  /** It takes the whole window. */
  bare?: boolean;
}

/** Above the Blocks: what has happened, and what needs the user. The first is where the window opens. */
export const daily: Screen[] = [];

/** Below the Blocks: other ways to look at them. */
export const explore: Screen[] = [];

/** Below those: what goes in and out. */
export const manage: Screen[] = [];

/** Reached by links. */
const unlisted: Screen[] = [{ path: "blocks", view: BlockScreen }];

export const screens = [...daily, ...explore, ...manage, ...unlisted];

/** Mounted beside every screen while the vault is open: prompts, and commands that work everywhere. */
export const companions: ComponentType[] = [FrameCommands, MenuChoices];
