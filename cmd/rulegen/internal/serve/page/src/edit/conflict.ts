// What can be done when a file with unsaved work has changed on disk.
import { baseName, button, h } from "../dom";
import { drafts, setDraft } from "../drafts";
import { notice, showIn } from "../status";
import { ask, fileAt, replaced, textOf } from "../store";

export function conflictBanner(path: string) {
  const outcome = h("div");
  const merge = () =>
    showIn(outcome, "Combining…", async () => {
      setDraft(path, await ask("merge", { path, base: drafts.get(path)?.base ?? "" }));
      replaced();
      return undefined;
    });
  const download = () => {
    const href = URL.createObjectURL(new Blob([textOf(path)]));
    h("a", { href, download: baseName(path) }).click();
    URL.revokeObjectURL(href);
  };
  const discard = () => {
    setDraft(path);
    replaced();
  };
  const exists = fileAt(path) !== undefined;
  return notice(
    "warning",
    exists ? "This file was changed on disk while you edited it. Your version cannot be saved over that." : "This file is gone, or no rules use it any more, so your changes cannot be saved.",
    h("div", { class: "row" }, exists && button("Keep both changes", merge), button("Download mine", download), button("Discard mine", discard)),
    outcome,
  );
}
