// The list below the open file. It has the errors and warnings of the file's folder, and whatever else is wrong with its saved rules.
import { type Child, count, fill, h } from "./dom";
import { foldersToTest, goState, onSavedState, testRuns, wentWrong } from "./saved";
import { notice, problemItem, testItem } from "./status";
import { folder, on, problems, store } from "./store";

function checkerReport(): Child {
  const all = problems();
  const warnings = all.filter(({ kind }) => kind === "warning").length;
  const summary = [all.length > warnings && count(all.length - warnings, "error"), warnings > 0 && count(warnings, "warning")].filter(Boolean).join(" and ");
  return all.length > 0 && [h("h2", { role: "status" }, summary), h("ul", { class: "problems" }, all.slice(0, 100).map(problemItem))];
}

function testReport(): Child {
  const run = testRuns.get(folder());
  if (foldersToTest.has(folder())) return h("p", { class: "busy" }, "Running the tests…");
  if (!run || !wentWrong(run)) return false;
  if (run.error) return problems().length === 0 && [h("h2", {}, "The tests could not be run"), h("pre", {}, run.error)];
  return [h("h2", {}, `${count(run.failed.length, "test")} failed with the saved rules`), h("ul", { class: "problems" }, run.failed.slice(0, 100).map(testItem))];
}

export function problemList() {
  const element = h("section", { class: "problem-list", "aria-label": "Problems" });
  let connected = true;
  const draw = () => {
    const reports = [checkerReport(), goState() === "outdated" && h("h2", {}, "The Go is out of date"), testReport()];
    if (!connected) fill(element, h("p", { class: "quiet" }, "Not checked, since rulegen does not answer"));
    else if (!store.checks.has(folder())) fill(element, h("p", { class: "busy" }, "Checking…"));
    else fill(element, reports.some(Boolean) ? reports : notice("good", "No problems"));
  };
  [on.files, on.checked, onSavedState].forEach((topic) => topic.on(draw));
  on.connection.on((trouble) => {
    if (connected === !trouble) return;
    connected = !trouble;
    draw();
  });
  return element;
}
