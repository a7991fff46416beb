// The pane that shows the open file, as text or as a grid, with the folder's problems listed below it.
import { newFileButton } from "../create";
import { baseName, button, empty, fill, h, switcher } from "../dom";
import { EditBuffer } from "../drafts";
import { guideButton, showGuide } from "../guide";
import { problemList } from "../problems";
import type { Step } from "../protocol";
import { failure, placeLink } from "../status";
import { drafts, fileAt, folder, on, problems, reload, store } from "../store";
import { discardChanges, draftNotices } from "./conflict";
import { TextEditor } from "./editor";
import { Grid } from "./grid";
import { Sheet } from "./sheet";
import type { Surface } from "./surface";

const scrollerOf = ({ element }: Surface) => element.querySelector(".scroller, .cm-scroller");

export function filePane() {
  const [bar, banner, holder] = [h("div", { class: "bar" }), h("div", { class: "report" }), h("div", { class: "surface" })];
  const list = problemList();
  // Editors are kept for each file and mode, so that their undo history survives a visit to another file.
  const editors = new Map<string, { surface: Surface; buffer: EditBuffer; layout: unknown }>();
  // The mode chosen for each file: "Grid" or "Text", or the name of a workbook's sheet.
  const modes = new Map<string, string>();
  let surface: Surface | undefined;
  let steps: Step[] = [];
  let bannerState = "";
  const reader = h("span", { class: "quiet reader" });

  const discard = button("Discard changes", () => discardChanges(store.path));

  /** Returns the kept editor if it still shows the file as it is, and otherwise a new one at the same place. For `resume`, see `takeOver`. */
  function surfaceFor(path: string, mode: string): { surface: Surface; resume?: () => void } {
    const [file, kind, key] = [store.layouts.get(path), fileAt(path)?.kind, `${path}\n${mode}`];
    const view = file?.sheets.find(({ name }) => kind === "workbook" ? name === mode : mode === "Grid");
    const readOnly = !file || file.readOnly;
    const [kept, layout] = [editors.get(key), kind === "workbook" ? view : view ? view.header + view.separator : readOnly];
    if (kept && kept.layout === layout && kept.buffer.catchUp()) return kept;
    const buffer = new EditBuffer(drafts, path);
    const made = view ? new Grid(buffer, new Sheet(view, buffer.text)) : new TextEditor(buffer, readOnly);
    editors.set(key, { surface: made, buffer, layout });
    if (!kept) return { surface: made };
    const top = scrollerOf(kept.surface)?.scrollTop ?? 0;
    requestAnimationFrame(() => top > 0 && scrollerOf(made)?.scrollTo({ top }));
    return { surface: made, resume: made.takeOver(kept.surface) };
  }

  function drawBanner() {
    // Redrawing at every key would wipe the outcome of a merge, and have a screen reader repeat the notices.
    const notices = h("div", {}, draftNotices(store.path));
    const state = [store.path, store.listing.stamp, notices.textContent].join();
    if (state !== bannerState) fill(banner, [...notices.children]);
    bannerState = state;
    discard.hidden = !drafts.get(store.path);
  }

  function draw() {
    const { path } = store;
    const [file, kind] = [store.layouts.get(path), fileAt(path)?.kind];
    const choices = kind === "workbook" ? [...new Set(file?.sheets.map(({ name }) => name))] : kind === "csv" && !file?.error ? ["Grid", "Text"] : [];
    const lacksHeader = kind === "csv" && file?.sheets.length === 0;
    const mode = lacksHeader ? "Text" : choices.find((name) => name === modes.get(path)) ?? choices[0] ?? "Text";
    const choose = async (name: string) => {
      modes.set(path, name);
      if (name === "Grid") await reload(path); // Edits to the text may have moved the header row.
      draw();
      bar.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
    };
    const remark = kind === "workbook" ? "Edit it in your spreadsheet program" : file?.readOnly ? "Read only" : lacksHeader && modes.get(path) === "Grid" && "A grid needs a header row, and none was found";
    fill(bar, h("h2", {}, baseName(path)), choices.length > 0 && switcher(choices, mode, (name) => void choose(name)), reader, h("span", { class: "quiet grow" }, remark), discard, guideButton);
    drawBanner();
    bar.hidden = list.hidden = !path;
    const shown = path && !file?.error ? surfaceFor(path, mode) : undefined;
    surface = shown?.surface;
    if (!surface) {
      fill(holder, file?.error ? failure(file.error) : store.listing.files.length === 0 && noFiles());
    } else if (holder.firstChild !== surface.element) {
      fill(holder, surface.element);
      shown?.resume?.();
    }
    surface?.showSteps(steps);
    drawProblems();
  }

  /** Names the rule set that reads the open table. A table can test only the facts that are declared there, which a new author cannot guess. */
  function drawReader() {
    const ruleset = store.checks.get(folder())?.declarations.find(({ kind, tables }) => kind === "ruleset" && tables.includes(store.path));
    fill(reader, ruleset && [placeLink(ruleset.at), ` names its facts: ${ruleset.params.map(({ name }) => name).join(", ")}`]).hidden = !ruleset;
  }

  function drawProblems() {
    drawReader();
    if (store.checks.get(folder())?.revision === store.revision) surface?.showProblems(problems()); // The places in an older check may have moved.
  }

  on.files.on(draw);
  on.checked.on(drawProblems);
  on.edited.on(drawBanner);
  on.marked.on((marked) => surface?.showSteps((steps = marked)));
  on.revealed.on((at) => {
    if (at.sheet) modes.set(at.path, at.sheet);
    draw();
    surface?.reveal(at);
  });
  return h("section", { class: "pane" }, bar, banner, holder, list);
}

function noFiles() {
  const ways = [newFileButton("New rules file", "rules", { class: "primary" }), newFileButton("New table", "table"), button("Read the guide", () => showGuide("guide.md"))];
  return empty("This module has no rules yet", "Start from a small example that already runs.", h("br"), ways);
}
