import { useEffect, useEffectEvent, useState } from "react";

/** Native in Go. */
interface Bindings {
  ChooseSavePath(title: string, name: string): Promise<string>;
  ChooseFiles(title: string): Promise<string[] | null>;
  ChooseFolder(title: string): Promise<string>;
  StartsAtLogin(): Promise<boolean>;
  SetStartAtLogin(on: boolean): Promise<void>;
  SaveText(name: string, text: string): Promise<void>;
  Print(): Promise<void>;
  Resized(): Promise<void>;
}

declare global {
  interface Window {
    /** Wails's bridge to native things. A browser has none. */
    runtime?: {
      Quit(): void;
      ClipboardSetText(text: string): Promise<boolean>;
      EventsOn<Data extends unknown[]>(event: string, listener: (...data: Data) => void): () => void;
      ResolveFilePaths(x: number, y: number, files: File[]): void;
    };
    go?: { main?: { Native?: Bindings } };
  }
}

const bindings = () => window.go?.main?.Native;

/** False in a browser, which knows no file's path and cannot start at login. Offer those only where it is true. */
export const inWindow = () => window.runtime !== undefined;

export function quit() {
  window.runtime?.Quit();
}

/** Web views differ in whether they trust the app's own scheme with the clipboard, so the window uses the native one. */
export async function copyText(text: string) {
  await (window.runtime ? window.runtime.ClipboardSetText(text) : navigator.clipboard.writeText(text));
}

/** The system's dialog. It gives no paths when it is cancelled, and in a browser. */
export async function chooseFiles(title: string): Promise<string[]> {
  return (await bindings()?.ChooseFiles(title)) ?? [];
}

export async function chooseSavePath(title: string, name: string): Promise<string | undefined> {
  return (await bindings()?.ChooseSavePath(title, name)) || undefined;
}

/** For a browser. The window has chooseSavePath. */
export function download(name: string, content: Blob) {
  const address = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address));
}

export async function chooseFolder(title: string): Promise<string | undefined> {
  return (await bindings()?.ChooseFolder(title)) || undefined;
}

/** Saves a small file where the user says, or as a browser's download. */
export async function saveText(name: string, text: string) {
  const native = bindings();
  if (native) return native.SaveText(name, text);
  download(name, new Blob([text], { type: "text/plain" }));
}

/** The web view of macOS ignores the page's own request to print. */
export function printPage() {
  void (bindings()?.Print() ?? window.print());
}

export async function startsAtLogin(): Promise<boolean> {
  return (await bindings()?.StartsAtLogin()) ?? false;
}

export async function setStartAtLogin(on: boolean) {
  const native = bindings();
  if (!native) throw new Error("Only the desktop app can start at login.");
  await native.SetStartAtLogin(on).catch((reason) => {
    throw new Error(reason instanceof Error ? reason.message : String(reason));
  });
}

/** Calls back with what the user picks in the menu bar or the tray. */
export function useMenuChoice(onChoice: (choice: string) => void) {
  const chosen = useEffectEvent(onChoice);
  useEffect(() => window.runtime?.EventsOn("menu", (choice: string) => chosen(choice)), []);
}

/** The window gives paths, of folders too. A browser gives only the files' contents. */
export type Dropped = { paths: string[]; files?: undefined } | { files: File[]; paths?: undefined };

const carriesFiles = (event: DragEvent) =>
  event.dataTransfer?.types.some((type) => type === "Files" || (inWindow() && type === "text/uri-list")) ?? false;

/** Takes files that are dropped anywhere on the page, and returns whether some are being held over it. */
export function useFileDrop(onDrop: (dropped: Dropped) => void): boolean {
  const dropped = useEffectEvent(onDrop);
  const [held, setHeld] = useState(false);
  useEffect(() => {
    const unmounted = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", listener: (event: DragEvent) => void) =>
      window.addEventListener(type, listener, { signal: unmounted.signal });
    on("dragover", (event) => setHeld(carriesFiles(event)));
    on("dragleave", (event) => event.relatedTarget || setHeld(false));
    on("drop", (event) => {
      setHeld(false);
      const files = [...(event.dataTransfer?.files ?? [])];
      if (!files.length) return;
      // Only Windows needs asking. Elsewhere the paths are on their way.
      if (window.runtime) window.runtime.ResolveFilePaths(event.x, event.y, files);
      else dropped({ files });
    });
    const off = window.runtime?.EventsOn("wails:file-drop", (_x: number, _y: number, paths: string[]) => {
      setHeld(false);
      if (paths.some(Boolean)) dropped({ paths: paths.filter(Boolean) });
    });
    return () => {
      unmounted.abort();
      off?.();
    };
  }, []);
  return held;
}

const resizeSettlesMs = 300;

/** Call it once, before anything is drawn. */
export function fitWindow() {
  // A dropped file or link would otherwise replace the page.
  for (const type of ["dragover", "drop"] as const) {
    window.addEventListener(type, (event) => {
      const intoField = event.target instanceof Element && event.target.matches("input, textarea");
      if (!intoField || carriesFiles(event)) event.preventDefault();
    });
  }
  let settling: number | undefined;
  window.addEventListener("resize", () => {
    clearTimeout(settling);
    settling = window.setTimeout(() => bindings()?.Resized(), resizeSettlesMs);
  });
}
