// The Try view, which runs one case and shows its result with an explanation.
import { button, fill, form, h } from "../dom";
import { Picker, type View } from "../picker";
import type { Case, Tried } from "../protocol";
import { compiling, notice, showIn } from "../status";
import { ask, folder, on, reveal, store } from "../store";
import { debounce, oneAtATime } from "../timing";
import { recordOf } from "./facts";
import { FactsForm } from "./form";
import { rulesIn, stepList } from "./steps";
import { appendTest, testsSection } from "./tests";

function keepButton(tried: Case) {
  const outcome = h("div");
  const keep = async () => {
    element.disabled = true;
    await showIn(outcome, "Writing the test, and running it…", async () => {
      await reveal(await appendTest(await ask("keep", tried)));
      return undefined;
    });
    element.disabled = false;
  };
  const element = button("Keep as a test", keep, { title: "Add this case and its result to the end of the rules file" });
  return { element, outcome };
}

export function tryView(): View {
  const result = h("section", { class: "outcome", "aria-label": "Result", "aria-live": "polite" });
  const [doc, content] = [h("p", { class: "quiet" }), h("div", { class: "stack" })];
  // `live` is set by the first run. From then on, the case is run again whenever its facts or the rules change.
  let [subject, live, submitted, why, ranAt] = ["", false, false, false, -1];

  const run = oneAtATime(() =>
    showIn(result, compiling, async () => {
      const [asked, about] = [{ name: picker.chosen?.name ?? "", facts: facts.json, why }, subject];
      [live, ranAt] = [true, store.revision];
      const tried = await ask("try", asked).catch((error) => {
        on.marked.emit([]);
        if (about === subject) throw error;
      });
      if (!tried || about !== subject) return undefined;
      const rules = [...rulesIn(tried.steps), ...tried.fired]; // Sorted below so that "fired" wins for a rule that was tried in several calls.
      if (ranAt === store.revision) on.marked.emit(rules.toSorted((a, b) => Number(a.outcome === "fired") - Number(b.outcome === "fired")));
      return report(asked, tried);
    }).then(() => {
      if (submitted) result.firstElementChild?.nextElementSibling?.scrollIntoView({ block: "nearest" });
      submitted = false;
    }),
  );
  const submit = () => {
    submitted = true;
    picker.hold();
    run();
  };

  function report(asked: Case, { text, error, fired, steps, explained }: Tried) {
    const keep = keepButton(asked);
    const askWhy = () => {
      why = true;
      run();
    };
    const shown = [...steps, ...fired.filter(({ kind }) => !explained || kind === "otherwise")];
    return [
      h("div", { class: "row" }, h("h3", { class: "grow" }, "Result"), (!error || shown.length > 0) && keep.element),
      error ? notice("error", h("div", { class: "lines" }, error)) : h("output", {}, text),
      keep.outcome,
      shown.length > 0 && [h("h3", {}, "Why"), stepList(shown)],
      !explained && button("Show why the other rules did not fire", askWhy, { title: "This rule set is large, so that takes longer to compile" }),
    ];
  }

  const runSoon = debounce(150, run);
  const facts = new FactsForm(() => live && runSoon());
  const picker = new Picker("Rule", ["ruleset", "rule"], update);
  const parts = [h("div", {}, picker.element, doc), form(submit, { class: "stack" }, facts.element, h("div", {}, h("button", { class: "primary" }, "Try this case"))), result];

  function update() {
    picker.update();
    const { chosen } = picker;
    if (subject !== `${folder()} ${chosen?.name}`) {
      [subject, live, why] = [`${folder()} ${chosen?.name}`, false, false];
      fill(result);
      on.marked.emit([]);
    }
    if (!chosen) {
      fill(content, picker.nothing("This folder has no rules to try"));
      return;
    }
    if (content.firstChild !== parts[0]) fill(content, parts);
    doc.textContent = chosen.doc;
    facts.show(subject, (chosen.params.length === 1 && chosen.params[0]) || recordOf(chosen.params));
    if (live && ranAt !== store.revision) run();
  }

  on.edited.on(() => live && on.marked.emit([]));
  return { element: h("section", { class: "view try" }, content, testsSection()), update };
}
