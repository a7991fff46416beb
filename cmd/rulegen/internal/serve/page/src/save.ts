// The Save button, its status line, and the notices that report how a save went.
import { button, count, fill, h } from "./dom";
import { failure, notice, problemItem } from "./status";
import { ask, closingLosesWork, drafts, enqueue, fileAt, inConflict, on, open, refresh, reload } from "./store";

/** Saves all drafts or none, and returns the errors that kept the Go from being generated. */
async function write() {
  try {
    const { problems } = await drafts.save((all) => ask("save", {}, all));
    return problems.filter(({ kind }) => kind !== "warning");
  } catch (error) {
    // Find out which file is in conflict. A change on disk can leave a file's size and time as they were, so read each one.
    await refresh();
    await Promise.all(drafts.paths.map(reload));
    const gone = drafts.paths.find((path) => !fileAt(path));
    throw gone ? new Error(`${gone} is gone, or no rules use it any more, so nothing was saved. Download or discard your changes to it, and save again.`) : error;
  } finally {
    on.files.emit(); // Editors must learn the new base of their text before the next key is pressed.
  }
}

export function saveControls() {
  const status = h("span", { class: "save-status", role: "status" });
  const report = h("div", { class: "report" });
  let [saving, outcome] = [false, ""];
  const draw = () => {
    const unsaved = drafts.paths.length;
    saveButton.disabled = saving || unsaved === 0;
    if (unsaved > 0 && !saving) outcome = "";
    if (saving) status.textContent = "Saving and generating…";
    else if (closingLosesWork()) status.textContent = "Not saved, and kept only in this window: save soon";
    else status.textContent = unsaved > 0 ? `${count(unsaved, "file")} not saved` : outcome;
  };
  const dismiss = button("Dismiss", () => fill(report));
  const save = async () => {
    if (saveButton.disabled) return;
    saving = true;
    fill(report);
    draw();
    try {
      const errors = await enqueue(write);
      outcome = errors.length > 0 ? "Saved, with errors" : "Saved, and the Go is generated";
      const items = h("ul", { class: "problems" }, errors.slice(0, 3).map(problemItem));
      if (errors.length > 0) fill(report, notice("warning", "Your files are saved, but the Go was not generated: the program keeps its old rules until this is fixed.", items, dismiss));
    } catch (error) {
      fill(report, failure(error)).firstElementChild?.append(dismiss);
    }
    await enqueue(refresh).catch(() => undefined); // The next poll reports a lost connection.
    const conflict = drafts.paths.find(inConflict);
    if (conflict) await open(conflict);
    saving = false;
    on.files.emit();
  };
  const saveButton = button("Save", save, { class: "primary", title: "Save all files and generate the Go (Ctrl+S)" });
  addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== "s" || event.altKey || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void save();
  });
  addEventListener("beforeunload", (event) => {
    if (closingLosesWork()) event.preventDefault();
  });
  [on.files, on.edited].forEach((topic) => topic.on(draw));
  draw();
  return { controls: [status, saveButton], report };
}
