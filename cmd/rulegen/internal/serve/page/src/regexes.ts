// The Regexes view, which marks the matches of a pattern or set in a text, and shows how the pattern is compiled.
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { Decoration, EditorView, keymap, placeholder } from "@codemirror/view";
import { checkbox, fill, h, switcher } from "./dom";
import { recall, remember } from "./storage";
import { decorationLayer } from "./edit/decorations";
import { Picker, type View } from "./picker";
import type { Searched, Span } from "./protocol";
import { placeLink, showIn } from "./status";
import { ask, folder, isChecked, problems, store } from "./store";
import { debounce, oneAtATime } from "./timing";

const [groupColours, listed] = [4, 100];
const aspects = { Explanation: "meaning", Strategy: "strategy", Go: "go" } as const;

function decorate(matches: Span[]) {
  const mark = ({ from, to, name }: Span, style: string) => (from < to ? [Decoration.mark({ class: style, attributes: { title: name } }).range(from, to)] : []);
  return Decoration.set(matches.flatMap((match) => [...mark(match, "match"), ...match.groups.flatMap((group, i) => mark(group, `group group-${i % groupColours}`))]), true);
}

function matchList(text: string, { matches, more }: Searched) {
  const piece = ({ from, to }: Span) => (from < to ? h("code", {}, text.slice(from, Math.min(to, from + 300))) : h("i", { class: "quiet" }, from < 0 ? "took no part" : "empty"));
  const group = (span: Span, i: number) => h("div", {}, h("span", { class: `group group-${i % groupColours}` }, span.name), " ", piece(span));
  const item = (match: Span, i: number) => h("li", {}, h("span", { class: "badge" }, String(i + 1)), h("div", {}, match.name && h("b", {}, match.name, " "), piece(match), match.groups.map(group)));
  const title = `${more ? "Over " : ""}${matches.length.toLocaleString("en")} ${matches.length === 1 ? "match" : "matches"}`;
  return [h("h3", { role: "status" }, matches.length > 0 ? title : text ? "No match" : "Matches appear here"), h("ul", { class: "steps" }, matches.slice(0, listed).map(item))];
}

export function regexesView(): View {
  const marks = decorationLayer();
  const [result, about, declared] = [h("section", { "aria-label": "Matches" }), h("pre", { class: "about", tabindex: 0, "aria-label": "About the pattern" }), h("span", { class: "quiet" })];
  let [aspect, ranOn]: [keyof typeof aspects, string] = ["Explanation", ""];
  let found: Searched | undefined;
  const drawAbout = () => (about.textContent = found?.[aspects[aspect]] ?? "What the pattern means appears here.");

  const run = oneAtATime(() =>
    showIn(result, "Compiling the pattern…", async () => {
      const [{ doc }, name] = [editor.state, picker.chosen?.name ?? ""];
      const text = doc.toString();
      remember("text", text);
      found = undefined;
      try {
        if (!name && !pattern.value) return h("p", { class: "quiet" }, "Type a pattern, such as ", h("code", {}, String.raw`(?P<year>\d{4})-\d\d`));
        found = await ask("regex", { name, pattern: name ? "" : pattern.value, text, byLine: byLine.input.checked });
        return matchList(text, found);
      } finally {
        if (doc === editor.state.doc) marks.set(editor, decorate(found?.matches ?? []));
        drawAbout();
      }
    }),
  );

  const [runSoon, compileSoon] = [debounce(60, run), debounce(500, run)];
  const editor = new EditorView({
    extensions: [
      [marks.field, history(), keymap.of([...standardKeymap, ...historyKeymap]), EditorView.lineWrapping, placeholder("Type or paste a text to search")],
      EditorView.contentAttributes.of({ "aria-label": "Text to search" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && runSoon()),
    ],
  });
  const picker = new Picker("Regex", ["regex", "regexset"], update, "A pattern of my own");
  const byLine = checkbox("Search each line by itself", true, run);
  const pattern = h("input", { class: "code", "aria-label": "Pattern", placeholder: "Pattern", spellcheck: "false" });
  pattern.oninput = () => {
    remember("pattern", pattern.value);
    compileSoon();
  };

  function update() {
    picker.update();
    const waiting = !isChecked() || (problems().some(({ kind }) => kind !== "warning") && !picker.chosen);
    if (waiting) fill(element, picker.nothing(""));
    else if (element.firstChild !== parts[0]) fill(element, parts);
    if (waiting) return;
    const { chosen } = picker;
    const state = `${folder()} ${chosen?.name} ${store.revision}`;
    if (!ranOn) editor.dispatch({ changes: { from: 0, insert: recall("text") } });
    if (state === ranOn) return;
    ranOn = state;
    Object.assign(pattern, { value: chosen?.pattern ?? recall("pattern"), readOnly: chosen !== undefined, hidden: chosen?.kind === "regexset" });
    fill(declared, chosen && [chosen.doc, " ", placeLink(chosen.at)]);
    run();
  }

  const choose = (name: keyof typeof aspects) => {
    aspect = name;
    drawAbout();
  };
  const left = h("div", { class: "stack" }, h("div", { class: "row" }, h("h3", { class: "grow" }, "Text"), byLine.element), h("div", { class: "sample" }, editor.dom), result);
  const right = h("div", { class: "stack" }, h("div", { class: "row" }, switcher(["Explanation", "Strategy", "Go"], "Explanation", choose)), about);
  const parts = [h("div", { class: "row" }, picker.element, declared), pattern, h("div", { class: "halves" }, left, right)];
  const element = h("section", { class: "view" });
  return { element, update };
}
