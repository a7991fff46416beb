// Unsaved work, kept by the browser so that it survives a reload, and shared by its tabs.
import { Topic } from "./timing";

export interface Draft {
  text: string;
  /** The file as it was when the edit began. */
  base: string;
  version: string;
}

export const drafts = new Map<string, Draft>();
export const changedInAnotherTab = new Topic();
/** The drafts for which the browser has no room. */
export const unkept = new Set<string>();
let prefix = "";

export function restoreDrafts(moduleDir: string) {
  prefix = `rulegen\n${moduleDir}\n`;
  const adopt = (key: string | null) => {
    if (!key?.startsWith(prefix)) return;
    const stored = localStorage.getItem(key);
    if (stored) drafts.set(key.slice(prefix.length), JSON.parse(stored) as Draft);
    else drafts.delete(key.slice(prefix.length));
  };
  Object.keys(localStorage).forEach(adopt);
  addEventListener("storage", ({ key }) => {
    adopt(key);
    changedInAnotherTab.emit();
  });
  addEventListener("beforeunload", (event) => {
    if (unkept.size > 0) event.preventDefault();
  });
}

export function setDraft(path: string, draft?: Draft) {
  unkept.delete(path);
  if (!draft || draft.text === draft.base) {
    drafts.delete(path);
    localStorage.removeItem(prefix + path);
    return;
  }
  drafts.set(path, draft);
  try {
    localStorage.setItem(prefix + path, JSON.stringify(draft));
  } catch {
    unkept.add(path);
  }
}

/** What was typed into a view. It lasts as long as the tab. */
export function recall(key: string) {
  return sessionStorage.getItem(prefix + key) ?? "";
}

export function remember(key: string, value: string) {
  try {
    sessionStorage.setItem(prefix + key, value);
  } catch {
    sessionStorage.removeItem(prefix + key); // too large to keep
  }
}
