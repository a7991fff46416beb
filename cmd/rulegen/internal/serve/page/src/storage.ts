// What the browser keeps for the page: drafts in localStorage, and the input of views in sessionStorage.
import type { Draft, DraftStorage } from "./drafts";

/** Starts every key. It names the module, because several modules may be served on one port in turn. */
let prefix = "";

export const draftStorage: DraftStorage = {
  get(path) {
    const stored = localStorage.getItem(prefix + path);
    return stored ? (JSON.parse(stored) as Draft) : undefined;
  },
  set(path, draft) {
    try {
      if (draft) localStorage.setItem(prefix + path, JSON.stringify(draft));
      else localStorage.removeItem(prefix + path);
      return true;
    } catch {
      return false;
    }
  },
};

/** Opens the storage of a module, and returns the paths of its drafts. `changed` is called when another window changes a draft. */
export function openStorage(moduleDir: string, changed: (path: string) => void) {
  prefix = `rulegen\n${moduleDir}\n`;
  addEventListener("storage", ({ key, storageArea }) => {
    if (storageArea === localStorage && key?.startsWith(prefix)) changed(key.slice(prefix.length));
  });
  return Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
}

/** Returns what `remember` stored under a key in this browser tab, or "". */
export function recall(key: string) {
  return sessionStorage.getItem(prefix + key) ?? "";
}

/** Keeps a choice or the input of a view until the browser tab is closed. */
export function remember(key: string, value: string) {
  try {
    sessionStorage.setItem(prefix + key, value);
  } catch {
    sessionStorage.removeItem(prefix + key); // The value is too large, and the older one would be wrong.
  }
}
