// What the browser keeps for the page: drafts, and the input of views.
import type { Draft, DraftStorage } from "./drafts";

/** The start of the keys of drafts, and of views' input. Both name the module, because several modules may be served on one port in turn. */
let [prefix, inputPrefix] = ["", ""];

/** The most characters of one input that outlast the browser tab. The limit leaves most of localStorage's 5 MiB to drafts. */
const longestInput = 256 << 10;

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
  [prefix, inputPrefix] = [`rulegen\n${moduleDir}\n`, `rulegen input\n${moduleDir}\n`];
  addEventListener("storage", ({ key, storageArea }) => {
    if (storageArea === localStorage && key?.startsWith(prefix)) changed(key.slice(prefix.length));
  });
  return Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
}

/** Returns what `remember` stored under a key in this browser tab or, failing that, in any other, or "". */
export function recall(key: string) {
  return sessionStorage.getItem(inputPrefix + key) ?? localStorage.getItem(inputPrefix + key) ?? "";
}

/** Keeps a choice or the input of a view: in sessionStorage so that each tab has its own, and in localStorage for the next start. */
export function remember(key: string, value: string) {
  for (const storage of [sessionStorage, localStorage]) {
    storage.removeItem(inputPrefix + key);
    try {
      if (storage === sessionStorage || value.length <= longestInput) storage.setItem(inputPrefix + key, value);
    } catch {
      // The storage is full. It now has no value for the key, which is better than an older one.
    }
  }
}
