// The Regexes view, which marks the matches of a pattern or set in a text, and shows how the pattern is compiled.
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { button, checkbox, fill, h, switcher } from "../dom";
import { decorationLayer } from "../edit/decorations";
import { Picker, type View } from "../picker";
import type { PatternFault, Searched } from "../protocol";
import { notice, placeLink, showIn } from "../status";
import { recall, remember } from "../storage";
import { ask, errors, folder, isChecked, store } from "../store";
import { debounce, oneAtATime } from "../timing";
import { decorate, matchList } from "./matches";

const aspects = { Explanation: "meaning", Strategy: "strategy", Go: "go" } as const;
const marks = decorationLayer();

/** Returns the state of an editor for plain text, in which `marks` can mark ranges. */
function plainText(doc: string, label: string, hint: string, extra: Extension) {
  const basics = [marks.field, history(), keymap.of([...standardKeymap, ...historyKeymap]), EditorView.lineWrapping];
  return EditorState.create({ doc, extensions: [basics, placeholder(hint), EditorView.contentAttributes.of({ "aria-label": label }), extra] });
}

const onTyping = (act: (text: string) => void) => EditorView.updateListener.of(({ docChanged, state }) => docChanged && act(state.doc.toString()));

/** Selects a range of an editor's text, and scrolls to it. The text may have become shorter since the range was found. */
function select(editor: EditorView, { from, to }: { from: number; to: number }) {
  const [anchor, head] = [Math.min(from, editor.state.doc.length), Math.min(to, editor.state.doc.length)];
  editor.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  editor.focus();
}

/** Returns a likely reason why a pattern found nothing, for the slips that are hard to see, or "". */
function adviceOnNoMatch(pattern: string, byLine: boolean) {
  if (pattern.endsWith("\n")) return "The pattern ends with a line break, which must match too.";
  if (/^\/.+\/[gimsux]*$/.test(pattern)) return "The slashes around the pattern must match too. Write /abc/i as (?i)abc.";
  return byLine && /\n|\\n/.test(pattern) ? "To match a line break, untick “Search each line by itself”." : "";
}

/** Returns an element for each line of a text, which keeps the line's indent where it wraps. */
function indentedLines(text: string) {
  return text.split(/(?<=\n)/).map((line) => {
    const element = h("div", {}, line);
    element.style.setProperty("--indent", `${line.search(/[^ ]|$/) + 2}ch`);
    return element;
  });
}

export function regexesView(): View {
  const [sample, pattern] = [new EditorView(), new EditorView()];
  const [result, about] = [h("section", { "aria-label": "Matches" }), h("pre", { class: "about", tabindex: 0, "aria-label": "About the pattern" })];
  const [declared, patternBox, remarks] = [h("span", { class: "quiet" }), h("div", { class: "pattern" }, pattern.dom), h("div", { class: "remarks" })];
  let aspect: keyof typeof aspects = "Explanation";
  /** What the pattern's editor was last filled for, and what the last search was made for. */
  let [shown, ranOn] = ["", ""];
  let found: Searched | undefined;

  function drawAbout() {
    const text = found?.[aspects[aspect]] || "What the pattern means appears here.";
    fill(about, aspect === "Go" ? text : indentedLines(text));
    about.classList.toggle("unwrapped", aspect === "Go");
  }

  function showFault(fault: PatternFault | undefined) {
    marks.set(pattern, Decoration.set(fault && fault.from < fault.to ? Decoration.mark({ class: "fault" }).range(fault.from, fault.to) : []));
    const link = fault && button(`character ${[...pattern.state.sliceDoc(0, fault.from)].length + 1}`, () => select(pattern, fault), { class: "place" });
    const error = picker.chosen?.kind === "regex" && errors()[0];
    const outdated = error && notice("warning", "The rules have errors, so this is the pattern as it was before them. ", placeLink(error.at));
    fill(remarks, fault && notice("error", "At ", link, ": ", fault.message), outdated);
  }

  const run = oneAtATime(() =>
    showIn(result, "Compiling the pattern…", async () => {
      const [text, source, { chosen }] = [sample.state.doc, pattern.state.doc, picker];
      // Rules with errors cannot be compiled, but a single pattern can run by itself, as a typed one does.
      const name = chosen && (chosen.kind === "regexset" || errors().length === 0) ? chosen.name : "";
      found = undefined;
      try {
        if (!chosen && source.length === 0) return h("p", { class: "quiet" }, "Type a pattern, such as ", h("code", {}, String.raw`(?P<year>\d{4})-\d\d`));
        found = await ask("regex", { name, pattern: name ? "" : (chosen?.pattern ?? source.toString()), text: text.toString(), byLine: byLine.input.checked });
        const advice = found.matches.length === 0 && text.length > 0 && adviceOnNoMatch(source.toString(), byLine.input.checked);
        return !found.fault && [matchList(text, found, (match) => select(sample, match)), advice && h("p", { class: "quiet" }, advice)];
      } finally {
        if (text === sample.state.doc) marks.set(sample, decorate(found?.matches ?? []));
        if (source === pattern.state.doc) showFault(found?.fault);
        drawAbout();
      }
    }),
  );

  const [runSoon, compileSoon] = [debounce(60, run), debounce(500, run)];
  const picker = new Picker("Regex", ["regex", "regexset"], update, "A pattern of my own");
  const byLine = checkbox("Search each line by itself", true, () => {
    remember("whole text", byLine.input.checked ? "" : "yes");
    run();
  });
  const textTyped = onTyping((text) => {
    remember("text", text);
    runSoon();
  });
  const patternTyped = onTyping((text) => {
    remember("pattern", text);
    picker.hold();
    compileSoon();
  });

  function update() {
    picker.update();
    if (!isChecked()) return void fill(element, picker.nothing(""));
    if (element.firstChild !== parts[0]) fill(element, parts);
    if (!ranOn) {
      sample.setState(plainText(recall("text"), "Text to search", "Type or paste a text to search", [lineNumbers(), textTyped]));
      byLine.input.checked = !recall("whole text");
    }
    const { chosen } = picker;
    const subject = JSON.stringify([chosen?.name, chosen?.pattern]);
    if (subject !== shown) pattern.setState(plainText(chosen?.pattern ?? recall("pattern"), "Pattern", "Pattern", chosen ? EditorState.readOnly.of(true) : patternTyped));
    shown = subject;
    patternBox.hidden = chosen?.kind === "regexset";
    patternBox.classList.toggle("declared", chosen !== undefined);
    const firstError = picker.isEmpty && errors()[0];
    fill(declared, chosen ? [chosen.doc, " ", placeLink(chosen.at)] : firstError && ["The folder's regexes are listed once its errors are fixed. ", placeLink(firstError.at)]);
    const state = `${folder()} ${subject} ${store.revision} ${errors().length}`;
    if (state !== ranOn) run();
    ranOn = state;
  }

  const choose = (name: keyof typeof aspects) => {
    aspect = name;
    drawAbout();
  };
  const left = h("div", { class: "stack" }, h("div", { class: "row" }, h("h3", { class: "grow" }, "Text"), byLine.element), h("div", { class: "sample" }, sample.dom), result);
  const right = h("div", { class: "stack" }, h("div", { class: "row" }, switcher(["Explanation", "Strategy", "Go"], "Explanation", choose)), about);
  const parts = [h("div", { class: "row" }, picker.element, declared), patternBox, remarks, h("div", { class: "halves" }, left, right)];
  const element = h("section", { class: "view" });
  return { element, update };
}
