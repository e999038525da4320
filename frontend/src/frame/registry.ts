import {
  Camera,
  Compass,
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
  Vault,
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
  /** It takes the whole window. */
  bare?: boolean;
}

/** A screen that the sidebar and the palette lead to. G, then its key, opens it. */
interface Listed extends Screen {
  title: string;
  icon: LucideIcon;
  key: string;
}

/** A row of the sidebar. It opens its first screen, and any others are tabs beside that. */
export interface Place {
  title: string;
  icon: LucideIcon;
  screens: [Listed, ...Listed[]];
  /** A hook: the number of things there that wait for the user. */
  useCount?: () => number | undefined;
}

function alone(screen: Listed, useCount?: Place["useCount"]): Place {
  return { title: screen.title, icon: screen.icon, screens: [screen], useCount };
}

/** Above the Blocks: what has happened, and what needs the user. The first is where the window opens. */
export const daily: Place[] = [
  alone({ path: "home", title: "Home", icon: House, key: "h", view: HomeScreen }),
  alone({ path: "review", title: "Review", icon: Scale, key: "r", view: ReviewScreen }, useReviewCount),
  alone({ path: "inbox", title: "Inbox", icon: Inbox, key: "i", view: InboxScreen }, useInboxCount),
  alone({ path: "projects", title: "Projects", icon: FolderGit2, key: "w", view: ProjectsScreen }),
  {
    title: "Explore",
    icon: Compass,
    screens: [
      { path: "preview", title: "Preview", icon: ScanEye, key: "p", view: PreviewScreen },
      { path: "timeline", title: "Timeline", icon: History, key: "t", view: TimelineScreen },
      { path: "graph", title: "Graph", icon: Waypoints, key: "g", view: GraphScreen },
    ],
  },
];

/** Below the Blocks: what goes in and out, and what keeps the vault the user's own. */
export const upkeep: Place[] = [
  alone({ path: "clients", title: "Clients", icon: Plug, key: "c", view: ClientsScreen }, useWaitingCount),
  alone({ path: "sources", title: "Sources", icon: FolderInput, key: "o", view: SourcesScreen }),
  {
    title: "Vault",
    icon: Vault,
    screens: [
      { path: "snapshots", title: "Snapshots", icon: Camera, key: "n", view: SnapshotsScreen },
      { path: "keys", title: "Keys", icon: KeyRound, key: "k", view: KeysScreen },
      { path: "sharing", title: "Sharing", icon: Users, key: "a", view: SharingScreen },
      { path: "bundles", title: "Export and import", icon: Package, key: "x", view: BundlesScreen },
      { path: "erase", title: "Erase", icon: Eraser, key: "e", view: EraseScreen },
    ],
  },
  alone({ path: "settings", title: "Settings", icon: Settings, key: "s", view: SettingsScreen }),
];

export const places = [...daily, ...upkeep];

/** Reached by links. */
const unlisted: Screen[] = [
  { path: "blocks", view: BlockScreen },
  { path: "memories", view: MemoryScreen },
  { path: "conversations", view: ConversationScreen },
  { path: "welcome", view: WelcomeScreen, bare: true },
];

export const screens: Screen[] = [...places.flatMap((place) => place.screens), ...unlisted];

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
