import {
  Camera,
  Eraser,
  FolderGit2,
  FolderInput,
  History,
  House,
  Inbox,
  KeyRound,
  type LucideIcon,
  Package,
  Plug,
  Scale,
  ScanEye,
  Settings,
  Users,
  Waypoints,
} from "lucide-react";
import type { ComponentType } from "react";
import { BlockScreen } from "../blocks/BlockScreen";
import { BundlesScreen } from "../bundles/BundlesScreen";
import { ClientsScreen } from "../clients/ClientsScreen";
import { NewClientPrompt, useWaitingCount } from "../clients/NewClientPrompt";
import { ConversationScreen } from "../conversations/ConversationScreen";
import { EraseScreen } from "../erase/EraseScreen";
import { GraphScreen } from "../graph/GraphScreen";
import { HomeScreen } from "../home/HomeScreen";
import { InboxScreen } from "../inbox/InboxScreen";
import { useInboxCount } from "../inbox/inbox";
import { KeysScreen, LockCommand } from "../keys/KeysScreen";
import { MemoryScreen } from "../memory/MemoryScreen";
import { PreviewScreen } from "../preview/PreviewScreen";
import { ProjectsScreen } from "../projects/ProjectsScreen";
import { useReviewCount } from "../review/queries";
import { ReviewScreen } from "../review/ReviewScreen";
import { Appearance } from "../settings/Appearance";
import { SettingsScreen } from "../settings/SettingsScreen";
import { SharingScreen } from "../sharing/SharingScreen";
import { SnapshotsScreen } from "../snapshots/SnapshotsScreen";
import { DropTarget } from "../sources/FileDrop";
import { SourcesScreen } from "../sources/SourcesScreen";
import { TimelineScreen } from "../timeline/TimelineScreen";
import { FirstRun } from "../welcome/FirstRun";
import { WelcomeScreen } from "../welcome/WelcomeScreen";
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
export const daily: Screen[] = [
  { path: "home", title: "Home", icon: House, key: "h", view: HomeScreen },
  { path: "review", title: "Review", icon: Scale, key: "r", view: ReviewScreen, useCount: useReviewCount },
  { path: "inbox", title: "Inbox", icon: Inbox, key: "i", view: InboxScreen, useCount: useInboxCount },
  { path: "projects", title: "Projects", icon: FolderGit2, key: "w", view: ProjectsScreen },
];

/** Below the Blocks: other ways to look at them. */
export const explore: Screen[] = [
  { path: "preview", title: "Preview", icon: ScanEye, key: "p", view: PreviewScreen },
  { path: "timeline", title: "Timeline", icon: History, key: "t", view: TimelineScreen },
  { path: "graph", title: "Graph", icon: Waypoints, key: "g", view: GraphScreen },
];

/** Below those: what goes in and out. */
export const manage: Screen[] = [
  { path: "clients", title: "Clients", icon: Plug, key: "c", view: ClientsScreen, useCount: useWaitingCount },
  { path: "sources", title: "Sources", icon: FolderInput, key: "o", view: SourcesScreen },
  { path: "settings", title: "Settings", icon: Settings, key: "s", view: SettingsScreen },
];

/** Last: what keeps the vault the user's own. */
export const owning: Screen[] = [
  { path: "sharing", title: "Sharing", icon: Users, key: "a", view: SharingScreen },
  { path: "bundles", title: "Export and import", icon: Package, key: "x", view: BundlesScreen },
  { path: "snapshots", title: "Snapshots", icon: Camera, key: "n", view: SnapshotsScreen },
  { path: "keys", title: "Keys", icon: KeyRound, key: "k", view: KeysScreen },
  { path: "erase", title: "Erase", icon: Eraser, key: "e", view: EraseScreen },
];

/** Reached by links. */
const unlisted: Screen[] = [
  { path: "blocks", view: BlockScreen },
  { path: "memories", view: MemoryScreen },
  { path: "conversations", view: ConversationScreen },
  { path: "welcome", view: WelcomeScreen, bare: true },
];

export const screens = [...daily, ...explore, ...manage, ...owning, ...unlisted];

/** Mounted beside every screen while the vault is open: prompts, and commands that work everywhere. */
export const companions: ComponentType[] = [
  FrameCommands,
  MenuChoices,
  NewClientPrompt,
  DropTarget,
  FirstRun,
  Appearance,
  LockCommand,
];
