// The buttons that save and generate, their status line, and the notices that report how that went.
import { button, count, fill, h } from "./dom";
import { commandLetter } from "./keys";
import type { Generated } from "./protocol";
import { type TestRun, foldersToTest, goState, noteGenerated, onSavedState, testRuns, wentWrong } from "./saved";
import { failure, notice, placeLink, problemItem } from "./status";
import { ask, closingLosesWork, drafts, enqueue, errors as checkerErrors, fileAt, folder, inConflict, on, open, refresh, reload } from "./store";

/** Saves all drafts or none, and generates their Go. */
async function write() {
  try {
    return await drafts.save((all) => ask("save", {}, all));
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

/** Sums up the tests of some folders, or returns "" if they have none. */
function testSummary(folders: string[]) {
  if (folders.some((where) => foldersToTest.has(where))) return "Running the tests…";
  const runs = folders.flatMap((where) => testRuns.get(where) ?? []);
  const [total, failed] = [runs.reduce((sum, run) => sum + run.total, 0), runs.flatMap((run) => run.failed).length];
  if (failed > 0) return `${failed} of ${count(total, "test")} failed`;
  if (runs.some(wentWrong)) return "The tests could not be run";
  return total > 0 ? `${count(total, "test")} passed` : "";
}

export function saveControls() {
  const status = h("span", { class: "save-status", role: "status" });
  const [report, testReport] = [h("div", { class: "report" }), h("div", { class: "report" })];
  /** What the status line says while saving or generating is under way, and then how that ended. */
  let [activity, outcome] = ["", ""];
  /** The folders that were last generated, and the runs of their tests that `testReport` has told of. */
  let [generated, reported]: [string[], TestRun[]] = [[], []];

  function drawTestReport() {
    const runs = generated.flatMap((where) => testRuns.get(where) ?? []).filter(wentWrong);
    if (runs.length === reported.length && runs.every((run, i) => run === reported[i])) return; // A notice that was dismissed stays away.
    reported = runs;
    const failed = runs.flatMap((run) => run.failed);
    const names = failed.slice(0, 3).map(({ name, at }) => h("span", {}, `“${name}” `, placeLink(at)));
    const summary = h("span", {}, `The Go is generated, but ${failed.length > 0 ? `it fails ${count(failed.length, "test")}:` : "its tests could not be run."}`);
    fill(testReport, runs.length > 0 && notice("error", h("div", { class: "row" }, summary, names, button("Dismiss", () => fill(testReport)))));
  }

  function draw() {
    const unsaved = drafts.paths.length;
    saveButton.disabled = activity !== "" || unsaved === 0;
    generateButton.disabled = activity !== "";
    generateButton.hidden = goState() === "" || (goState() === "missing" && unsaved > 0);
    generateButton.className = goState() === "outdated" ? "primary" : "";
    outdated.hidden = goState() !== "outdated" || activity !== "";
    if (!activity && (unsaved > 0 || goState() === "outdated")) outcome = "";
    if (activity) status.textContent = activity;
    else if (closingLosesWork()) status.textContent = "Not saved, and kept only in this window: save soon";
    else if (unsaved > 0) status.textContent = `${count(unsaved, "file")} not saved`;
    else status.textContent = outcome && [outcome, testSummary(generated)].filter(Boolean).join(". ");
    drawTestReport();
  }

  const dismiss = button("Dismiss", () => fill(report), { class: "dismiss" });
  /** The folder whose errors `report` lists. The list goes once they are fixed, or it would contradict "No problems". */
  let faultyFolder: string | undefined;
  on.checked.on(() => {
    if (faultyFolder !== folder() || drafts.paths.length === 0 || checkerErrors().length > 0) return;
    faultyFolder = undefined;
    fill(report);
  });

  /** Runs a request that generates Go, reports how it went, and starts the tests. `saves` says whether it saves the drafts first. */
  async function generateBy(send: () => Promise<Generated>, saves: boolean) {
    [activity, generated] = [saves ? "Saving and generating…" : "Generating…", []];
    faultyFolder = undefined;
    fill(report);
    draw();
    try {
      const { problems, folders } = await enqueue(send);
      const errors = problems.filter(({ kind }) => kind !== "warning");
      if (errors.length > 0) {
        faultyFolder = fileAt(errors[0]?.at.path ?? "")?.folders[0];
        outcome = saves ? "Saved, with errors" : "";
        const what = `${saves ? "Your files are saved, but the" : "The"} Go was not generated: the program keeps its old rules until this is fixed.`;
        fill(report, notice("warning", what, h("ul", { class: "problems" }, errors.slice(0, 3).map(problemItem)), dismiss));
      } else {
        [outcome, generated] = [saves ? "Saved, and the Go is generated" : "The Go is generated", folders];
      }
    } catch (error) {
      fill(report, failure(error)).firstElementChild?.append(dismiss);
    }
    await enqueue(refresh).catch(() => undefined); // The next poll reports a lost connection.
    noteGenerated(generated);
    const conflict = saves && drafts.paths.find(inConflict);
    if (conflict) await open(conflict);
    activity = "";
    on.files.emit();
  }

  const save = () => saveButton.disabled || generateBy(write, true);
  const saveButton = button("Save", save, { class: "primary", title: "Save all files, generate the Go and run the tests (Ctrl+S)" });
  const generateButton = button("Generate the Go", () => generateBy(() => ask("generate", {}, []), false), { title: "Generate the Go from the saved files, and run the tests" });
  const outdated = h("div", { class: "report" }, notice("warning", "The Go is out of date. It was made from other rules or tables than the saved ones, or by another version of rulegen. The program stays as it was until you generate the Go."));
  addEventListener("keydown", (event) => {
    if (commandLetter(event) !== "s") return;
    event.preventDefault();
    void save();
  });
  addEventListener("beforeunload", (event) => {
    if (closingLosesWork()) event.preventDefault();
  });
  [on.files, on.edited, onSavedState].forEach((topic) => topic.on(draw));
  draw();
  return { controls: [status, generateButton, saveButton], report: [report, outdated, testReport] };
}
