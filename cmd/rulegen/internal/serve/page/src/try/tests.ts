// The section of the Try view that runs the tests of the open file's folder.
import { button, count, fill, h } from "../dom";
import type { TestResult } from "../protocol";
import { notice, placeLink, showIn } from "../status";
import { ask, on, store } from "../store";
import { oneAtATime } from "../timing";

function report(results: TestResult[]) {
  if (results.length === 0) return h("p", { class: "quiet" }, "There are no tests in this folder yet. Try a case, and keep it as one.");
  const failed = results.filter(({ passed }) => !passed);
  const item = ({ name, at, passed, output }: TestResult) =>
    h("li", {}, h("span", { class: `badge ${passed ? "fired" : "error"}` }, passed ? "passed" : "failed"), h("div", {}, name, " ", placeLink(at), output && h("pre", {}, output)));
  return [
    failed.length > 0 ? notice("error", `${failed.length} of ${count(results.length, "test")} failed`) : notice("good", `${count(results.length, "test")} passed`),
    h("ul", { class: "steps" }, [...failed, ...results.filter(({ passed }) => passed)].map(item)),
  ];
}

export function testsSection() {
  const area = h("div");
  const old = () => h("p", { class: "quiet" }, "The rules have changed since the tests ran.");
  const run = oneAtATime(() =>
    showIn(area, "Running the tests…", async () => {
      const { revision } = store;
      const results = await ask("test", {});
      return [revision !== store.revision && old(), report(results)];
    }),
  );
  on.edited.on(() => area.hasChildNodes() && !area.ariaBusy && fill(area, old()));
  return h("section", { class: "tests", "aria-label": "Tests" }, h("div", { class: "row" }, h("h3", { class: "grow" }, "Tests"), button("Run the tests", run)), area);
}
