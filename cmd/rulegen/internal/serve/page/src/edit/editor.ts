// The text editor, built on CodeMirror.
import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewlineKeepIndent } from "@codemirror/commands";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Text } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { EditBuffer } from "../drafts";
import type { Place, Problem, Step } from "../protocol";
import { edit, fileAt, store } from "../store";
import { assistance } from "./assist";
import { decorationLayer } from "./decorations";
import { followItem } from "./follow";
import { cellRanges } from "./sheet";
import type { Surface } from "./surface";

const tried = decorationLayer();

export class TextEditor implements Surface {
  readonly element: HTMLElement;
  private view: EditorView;
  private path: string;
  /** The result of `cellRanges` for one text and separator. */
  private cells?: { doc: Text; separator: string; rangeOf: ReturnType<typeof cellRanges> };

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

  takeOver(older: Surface): (() => void) | undefined {
    if (!(older instanceof TextEditor)) return undefined;
    const { doc, selection: { main: { head } } } = older.view.state;
    const line = doc.lineAt(head);
    const index = followItem(doc.toJSON(), this.view.state.doc.toJSON(), line.number - 1);
    const at = { path: this.path, line: index === undefined ? line.number : index + 1, from: head - line.from };
    this.view.dispatch({ selection: { anchor: this.rangeOf(at).from } });
    return index !== undefined && document.activeElement === older.view.contentDOM ? () => this.view.focus() : undefined;
  }

  /** Returns the offsets of a place. In a CSV file, a place with no range within its line is a row or a cell. */
  private rangeOf(at: Place) {
    const { line, column = 0, from = 0, length = 0 } = at;
    const { doc } = this.view.state;
    if (fileAt(this.path)?.kind === "csv" && at.from === undefined && at.length === undefined) {
      const separator = store.layouts.get(this.path)?.sheets[0]?.separator ?? ",";
      if (this.cells?.doc !== doc || this.cells.separator !== separator) this.cells = { doc, separator, rangeOf: cellRanges(doc.toString(), separator) };
      return this.cells.rangeOf(line - 1, column - 1);
    }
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
    const { doc } = this.view.state;
    const marks = lines.map(({ at, outcome }) => Decoration.line({ class: `tried-${outcome}` }).range(doc.lineAt(this.rangeOf(at).from).from));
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
