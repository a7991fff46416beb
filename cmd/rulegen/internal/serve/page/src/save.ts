// The Save button, and what it reports.
import { button, count, fill, h } from "./dom";
import { drafts, setDraft, unkept } from "./drafts";
import { failure, notice, problemItem } from "./status";
import { ask, fileAt, inConflict, inTurn, on, open, refresh, store } from "./store";

async function write() {
  const sent = new Map(drafts);
  const { versions, problems } = await ask("save", {});
  for (const [path, version] of Object.entries(versions)) {
    const [base, doc] = [sent.get(path)?.text ?? "", store.docs.get(path)];
    const text = (drafts.get(path) ?? doc)?.text ?? base; // typing may have gone on meanwhile
    if (doc) Object.assign(doc, { text: base, version });
    setDraft(path, { text, base, version });
  }
  return problems.filter(({ kind }) => kind !== "warning");
}

export function saveControls() {
  const status = h("span", { class: "save-status", role: "status" });
  const report = h("div", { class: "report" });
  let [saving, outcome] = [false, ""];
  const draw = () => {
    saveButton.disabled = saving || drafts.size === 0;
    if (drafts.size > 0 && !saving) outcome = "";
    if (saving) status.textContent = "Saving and generating…";
    else if (unkept.size > 0) status.textContent = "Too large to survive a reload: save soon";
    else status.textContent = drafts.size > 0 ? `${count(drafts.size, "file")} not saved` : outcome;
  };
  const dismiss = button("Dismiss", () => fill(report));
  const save = async () => {
    if (saveButton.disabled) return;
    saving = true;
    fill(report);
    draw();
    try {
      const errors = await inTurn(write);
      outcome = errors.length > 0 ? "Saved, with errors" : "Saved, and the Go is generated";
      const items = h("ul", { class: "problems" }, errors.slice(0, 3).map(problemItem));
      if (errors.length > 0) fill(report, notice("warning", "Your files are saved, but the Go was not generated: the program keeps its old rules until this is mended.", items, dismiss));
    } catch (error) {
      fill(report, failure(error)).firstElementChild?.append(dismiss);
    }
    await inTurn(refresh).catch(() => undefined); // the watch on the disk reports that
    const conflict = [...drafts.keys()].find((path) => fileAt(path) && inConflict(path));
    if (conflict) await open(conflict);
    saving = false;
    on.files.emit();
  };
  const saveButton = button("Save", save, { class: "primary", title: "Save all files and generate the Go (Ctrl+S)" });
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    void save();
  });
  [on.files, on.edited].forEach((topic) => topic.on(draw));
  draw();
  return { controls: [status, saveButton], report };
}
