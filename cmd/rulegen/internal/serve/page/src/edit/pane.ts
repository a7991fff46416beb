// The open file: its text or its grid, with its problems below.
import { baseName, button, count, empty, fill, h, switcher } from "../dom";
import { drafts, setDraft } from "../drafts";
import type { Place, Problem, Step } from "../protocol";
import { failure, notice, problemItem } from "../status";
import { fileAt, folder, inConflict, on, open, problems, replaced, store, textOf } from "../store";
import { conflictBanner } from "./conflict";
import { TextEditor } from "./editor";
import { Grid } from "./grid";
import { Sheet } from "./sheet";

/** A way to show a file. */
export interface Surface {
  readonly element: HTMLElement;
  /** Takes in a text that was set from outside, or reports that it has to be made anew. */
  adopt(text: string): boolean;
  showProblems(problems: Problem[]): void;
  showSteps(steps: Step[]): void;
  reveal(at: Place): void;
}

export function filePane() {
  const [bar, banner, holder] = [h("div", { class: "bar" }), h("div", { class: "report" }), h("div", { class: "surface" })];
  const list = h("section", { class: "problem-list", "aria-label": "Problems" });
  const surfaces = new Map<string, { surface: Surface; source: unknown }>(); // kept for their history of edits
  const modes = new Map<string, string>();
  let surface: Surface | undefined;
  let steps: Step[] = [];

  const discard = button("Discard changes", () => {
    if (!confirm(`Discard your unsaved changes to ${baseName(store.path)}?`)) return;
    setDraft(store.path);
    replaced();
  });

  function surfaceFor(path: string, mode: string) {
    const [doc, kind, key] = [store.docs.get(path), fileAt(path)?.kind, `${path}\n${mode}`];
    const view = doc?.sheets.find(({ name }) => kind === "workbook" ? name === mode : mode === "Grid");
    const [kept, source] = [surfaces.get(key), kind === "workbook" ? view : view && view.header + view.separator];
    if (kept && kept.source === source && kept.surface.adopt(textOf(path))) return kept.surface;
    const made = view ? new Grid(path, new Sheet(view, textOf(path))) : new TextEditor(path, !doc || doc.readOnly);
    surfaces.set(key, { surface: made, source });
    const scrolled = kept?.surface.element.querySelector(".scroller, .cm-scroller")?.scrollTop ?? 0;
    requestAnimationFrame(() => scrolled > 0 && made.element.querySelector(".scroller, .cm-scroller")?.scrollTo({ top: scrolled }));
    return made;
  }

  function draw() {
    const { path } = store;
    const [doc, kind] = [store.docs.get(path), fileAt(path)?.kind];
    const choices = kind === "workbook" ? [...new Set(doc?.sheets.map(({ name }) => name))] : doc?.sheets.length ? ["Grid", "Text"] : [];
    const mode = choices.find((name) => name === modes.get(path)) ?? choices[0] ?? "Text";
    const choose = async (name: string) => {
      modes.set(path, name);
      if (doc && name === "Grid") doc.stamp = ""; // as text, its header may have moved
      await open(path);
      bar.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
    };
    const remark = kind === "workbook" ? "Edit it in your spreadsheet program" : doc?.readOnly && "Read only";
    fill(bar, h("h2", {}, baseName(path)), choices.length > 0 && switcher(choices, mode, (name) => void choose(name)), h("span", { class: "quiet grow" }, remark), discard);
    fill(banner, inConflict(path) && conflictBanner(path));
    discard.hidden = !drafts.has(path);
    bar.hidden = list.hidden = !path;
    surface = path && !doc?.error ? surfaceFor(path, mode) : undefined;
    if (!surface) fill(holder, doc?.error ? failure(doc.error) : store.listing.files.length === 0 && noFiles());
    else if (holder.firstChild !== surface.element) fill(holder, surface.element);
    surface?.showSteps(steps);
    drawProblems();
  }

  function drawProblems() {
    const [all, checked] = [problems(), store.checks.get(folder())];
    const warnings = all.filter(({ kind }) => kind === "warning").length;
    const summary = [all.length > warnings && count(all.length - warnings, "error"), warnings > 0 && count(warnings, "warning")].filter(Boolean).join(" and ");
    if (all.length > 0) fill(list, h("h2", { role: "status" }, summary), h("ul", { class: "problems" }, all.slice(0, 100).map(problemItem)));
    else fill(list, checked ? notice("good", "No problems") : h("p", { class: "busy" }, "Checking…"));
    if (checked?.revision === store.revision) surface?.showProblems(all); // older places may have moved
  }

  on.files.on(draw);
  on.checked.on(drawProblems);
  on.edited.on(() => (discard.hidden = !drafts.has(store.path)));
  on.marked.on((marked) => surface?.showSteps((steps = marked)));
  on.revealed.on((at) => {
    if (at.sheet) modes.set(at.path, at.sheet);
    draw();
    surface?.reveal(at);
  });
  return h("section", { class: "pane" }, bar, banner, holder, list);
}

function noFiles() {
  return empty("This module has no rules yet", "Make a file such as ", h("code", {}, "shop.rules"), " in its folder, and it appears here.");
}
