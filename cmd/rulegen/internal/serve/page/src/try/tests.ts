// The section of the Try view that runs the tests of the open file's folder, and the adding of a test to a file.
import { button, count, fill, h } from "../dom";
import type { Kept, Place, TestResult } from "../protocol";
import { notice, showIn, testItem } from "../status";
import { ask, drafts, on, reload, store, textReplaced } from "../store";
import { oneAtATime } from "../timing";

/** Adds a test to the end of a file's draft, and returns its place. */
export async function appendTest({ path, text }: Kept): Promise<Place> {
  await reload(path); // The file may never have been opened.
  const before = drafts.current(path);
  drafts.replace(path, before, { ...before, text: before.text + text });
  textReplaced(path);
  return { path, line: (before.text + text.slice(0, text.search(/\S/))).split("\n").length };
}

function report(results: TestResult[]) {
  if (results.length === 0) return h("p", { class: "quiet" }, "There are no tests in this folder yet. Try a case, and keep it as one.");
  const failed = results.filter(({ passed }) => !passed);
  return [
    failed.length > 0 ? notice("error", `${failed.length} of ${count(results.length, "test")} failed`) : notice("good", `${count(results.length, "test")} passed`),
    h("ul", { class: "steps" }, [...failed, ...results.filter(({ passed }) => passed)].map(testItem)),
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
