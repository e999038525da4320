declare global {
  interface Window {
    /** Wails's bridge to native things. A browser has none. */
    runtime?: { Quit(): void; ClipboardSetText(text: string): Promise<boolean> };
  }
}

export function quit() {
  window.runtime?.Quit();
}

/** Web views differ in whether they trust the app's own scheme with the clipboard, so the window uses the native one. */
export async function copyText(text: string) {
  await (window.runtime ? window.runtime.ClipboardSetText(text) : navigator.clipboard.writeText(text));
}
