// The text editor, built on CodeMirror.
import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewlineKeepIndent } from "@codemirror/commands";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { EditBuffer } from "../drafts";
import type { Place, Problem, Step } from "../protocol";
import { edit, fileAt } from "../store";
import { assistance } from "./assist";
import { decorationLayer } from "./decorations";
import type { Surface } from "./surface";

const tried = decorationLayer();

export class TextEditor implements Surface {
  readonly element: HTMLElement;
  private view: EditorView;
  private path: string;

  constructor(buffer: EditBuffer, readOnly: boolean) {
    const path = (this.path = buffer.path);
    // Tab accepts a completion if one is offered. Otherwise it moves the focus, so that keyboard users can leave the editor.
    const keys = [{ key: "Tab", run: acceptCompletion }, { key: "Enter", run: insertNewlineKeepIndent }];
    this.view = new EditorView({
      doc: buffer.text,
      extensions: [
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && edit(buffer, state.doc.toString())),
        fileAt(path)?.kind === "rules" ? [assistance(path), closeBrackets()] : [],
        [lintGutter(), lineNumbers(), highlightActiveLineGutter(), highlightSpecialChars(), history(), tried.field, EditorView.lineWrapping],
        keymap.of([...keys, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
        EditorState.readOnly.of(readOnly),
        EditorState.languageData.of(() => [{ commentTokens: { line: "//" } }]),
        EditorView.contentAttributes.of({ "aria-label": `Text of ${path}` }),
      ],
    });
    this.element = this.view.dom;
  }

  get cursor() {
    const { doc, selection } = this.view.state;
    const line = doc.lineAt(selection.main.head);
    return { path: this.path, line: line.number, from: selection.main.head - line.from };
  }

  moveTo(at: Place) {
    this.view.dispatch({ selection: { anchor: this.rangeOf(at).from } });
  }

  focus() {
    this.view.focus();
  }

  private rangeOf({ line, from = 0, length = 0 }: Place) {
    const { doc } = this.view.state;
    const whole = doc.line(Math.max(1, Math.min(line, doc.lines)));
    const start = Math.min(whole.from + from, whole.to);
    return { from: start, to: Math.min(start + length, doc.length) };
  }

  showProblems(problems: Problem[]) {
    const diagnostics = problems.filter(({ at }) => at.path === this.path).map(({ at, kind, message, hint, fixes }): Diagnostic => {
      const range = this.rangeOf(at);
      const actions = fixes.map((fix) => {
        const changed = this.rangeOf(fix.at);
        const apply = (view: EditorView, from: number) => {
          const moved = from - range.from;
          view.dispatch({ changes: { from: changed.from + moved, to: changed.to + moved, insert: fix.message } });
        };
        return { name: fix.message ? `Write ${fix.message}` : "Remove", apply };
      });
      return { ...range, severity: kind === "warning" ? "warning" : "error", message: hint ? `${message}\n${hint}` : message, actions };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  showSteps(steps: Step[]) {
    const lines = steps.filter(({ at }) => at.path === this.path);
    const marks = lines.map(({ at, outcome }) => Decoration.line({ class: `tried-${outcome}` }).range(this.rangeOf({ path: at.path, line: at.line }).from));
    tried.set(this.view, Decoration.set(marks, true));
    const fired = lines.find(({ outcome }) => outcome !== "no");
    if (fired && !this.view.hasFocus) this.view.dispatch({ effects: EditorView.scrollIntoView(this.rangeOf(fired.at).from, { yMargin: 160 }) });
  }

  reveal(at: Place) {
    const { from } = this.rangeOf(at);
    this.view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.view.focus();
  }
}
