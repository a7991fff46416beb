// The ways out of unsaved work other than saving it: merging it with a change on disk, downloading it, and discarding it.
import { request } from "../api";
import { baseName, button, h } from "../dom";
import type { Draft } from "../drafts";
import { notice, showIn } from "../status";
import { ask, drafts, fileAt, inConflict, on, open, textReplaced } from "../store";

/** The drafts that were discarded in this window and can still be brought back, by path. */
const discarded = new Map<string, Draft>();

/** Asks the user, and then discards the unsaved work on a file. */
export function discardChanges(path: string) {
  const draft = drafts.get(path);
  if (!draft || !confirm(`Discard your unsaved changes to ${baseName(path)}?`)) return;
  drafts.discard(path, draft);
  discarded.set(path, draft);
  textReplaced(path);
}

/** Returns the notices to show above an open file: its conflict, if it has one, and offers to undo discarding. */
export function draftNotices(path: string) {
  const restorable = [...discarded].filter(([path]) => !drafts.get(path));
  return [inConflict(path) && conflictNotice(path), restorable.map(([path, draft]) => discardedNotice(path, draft))];
}

function discardedNotice(path: string, draft: Draft) {
  const dismiss = () => {
    discarded.delete(path);
    on.files.emit();
  };
  const restore = () => {
    drafts.restore(path, draft);
    if (drafts.get(path)?.text === draft.text) discarded.delete(path);
    textReplaced(path);
    return open(path);
  };
  return notice("good", h("div", { class: "row" }, `Your changes to ${baseName(path)} were discarded.`, button("Bring them back", restore), button("Dismiss", dismiss)));
}

function conflictNotice(path: string) {
  const outcome = h("div");
  const merge = () =>
    showIn(outcome, "Combining…", async () => {
      await drafts.merge(path, ({ base }) => ask("merge", { path, base }));
      textReplaced(path);
      return undefined;
    });
  const download = () =>
    showIn(outcome, "Preparing the file…", async () => {
      const { content } = await request("download", drafts.current(path));
      const href = URL.createObjectURL(new Blob([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))]));
      h("a", { href, download: baseName(path) }).click();
      URL.revokeObjectURL(href);
      return undefined;
    });
  const exists = fileAt(path) !== undefined;
  return notice(
    "warning",
    exists ? "This file was changed on disk while you edited it. Your version cannot be saved over that." : "This file is gone, or no rules use it any more, so your changes cannot be saved.",
    h("div", { class: "row" }, exists && button("Keep both changes", merge), button("Download mine", download), button("Discard mine", () => discardChanges(path))),
    outcome,
  );
}
