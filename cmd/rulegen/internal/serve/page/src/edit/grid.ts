// A table as a grid, with the keys of a spreadsheet.
import { button, fill, h } from "../dom";
import type { Place, Problem, Step } from "../protocol";
import { edit } from "../store";
import { Cells, type Mark, cellKey, columnName, rowHeight } from "./cells";
import type { Surface } from "./pane";
import { type Sheet, splitRows, unquote } from "./sheet";

export class Grid implements Surface {
  readonly element: HTMLElement;
  private cells: Cells;
  private status = h("div", { class: "cell-status" });

  constructor(private path: string, private sheet: Sheet) {
    const cells = (this.cells = new Cells(sheet));
    const tool = (label: string, change: () => void) => button(label, () => this.change(change));
    const tools = [
      tool("Add row", () => sheet.insertRow(++cells.row)),
      tool("Delete row", () => cells.row > sheet.header && sheet.deleteRow(cells.row)),
      tool("Add column", () => sheet.insertColumn(++cells.column)),
      tool("Delete column", () => sheet.deleteColumn(cells.column)),
      button("Undo", () => this.travel(() => sheet.undo())),
    ];
    this.element = h("div", { class: "grid" }, sheet.editable && h("div", { class: "bar" }, tools), cells.element, this.status);
    cells.element.setAttribute("aria-label", `Table ${path}`);
    cells.element.setAttribute("aria-readonly", String(!sheet.editable));
    cells.element.onkeydown = (event) => {
      if (event.target === cells.element && this.press(event)) event.preventDefault();
    };
    cells.element.onmousedown = (event) => this.click(event);
    cells.element.oncopy = (event) => this.copy(event);
    cells.element.onpaste = (event) => this.paste(event);
    this.describe();
  }

  adopt(text: string) {
    return !this.sheet.editable || text === this.sheet.text;
  }

  private holds(at: Place) {
    return at.path === this.path && (at.sheet ?? "") === this.sheet.name;
  }

  showProblems(problems: Problem[]) {
    const marks = new Map<string, Mark>();
    const headings = Array.from({ length: this.cells.width }, (_, column) => this.sheet.cell(this.sheet.header, column));
    for (const { at, kind, message, hint, notes, facts } of problems.toReversed()) { // the gravest is set last
      const mark = { kind, message: hint ? `${message}; ${hint}` : message };
      const places = kind === "gap" || kind === "overlap" ? [at, ...notes.map((note) => note.at)] : [at];
      for (const { line, column = 0 } of places.filter((place) => this.holds(place))) {
        marks.set(cellKey(line - 1, column - 1), mark);
        headings.forEach((heading, tested) => facts.includes(heading) && marks.set(cellKey(line - 1, tested), mark));
      }
    }
    this.cells.problems = marks;
    this.cells.redraw();
    this.describe();
  }

  showSteps(steps: Step[]) {
    this.cells.outcomes = new Map(steps.filter(({ at }) => this.holds(at)).map(({ at, outcome }) => [at.line - 1, outcome]));
    this.cells.redraw();
    const fired = [...this.cells.outcomes].find(([, outcome]) => outcome !== "no");
    if (!fired || this.element.contains(document.activeElement)) return;
    this.cells.select(fired[0], this.cells.column);
    this.describe();
  }

  reveal({ line, column = 1 }: Place) {
    this.select(line - 1, column - 1);
  }

  private select(row: number, column: number) {
    this.cells.element.focus({ preventScroll: true });
    this.cells.select(row, column);
    this.describe();
  }

  /** Shows the whole of the selected cell, and what is wrong with it. */
  private describe() {
    const { row, column, problems } = this.cells;
    const mark = problems.get(cellKey(row, column)) ?? problems.get(cellKey(row, -1));
    fill(this.status, h("b", {}, columnName(column) + (row + 1)), h("code", {}, this.sheet.cell(row, column)), mark && h("span", { class: mark.kind }, mark.message));
  }

  private change(make: () => void) {
    this.travel(() => {
      this.sheet.begin();
      make();
    });
  }

  private travel(move: () => void) {
    if (!this.sheet.editable) return;
    move();
    edit(this.path, this.sheet.text);
    this.cells.measure();
    this.select(this.cells.row, this.cells.column);
  }

  private click(event: MouseEvent) {
    const key = event.target instanceof HTMLElement ? event.target.dataset.cell : undefined;
    if (!key) return;
    event.preventDefault();
    const [row = 0, column = 0] = key.split(":").map(Number);
    this.select(row, column);
    if (event.detail === 2) this.type();
  }

  /** Reports whether the key meant something. */
  private press({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent) {
    const { row, column, element } = this.cells;
    const command = (ctrlKey || metaKey) && !altKey; // AltGr types a character
    const [step, page] = [command ? Infinity : 1, Math.floor(element.clientHeight / rowHeight) - 2];
    const moves: Record<string, [number, number] | undefined> = {
      ArrowUp: [row - step, column], ArrowDown: [row + step, column], ArrowLeft: [row, column - step], ArrowRight: [row, column + step],
      PageUp: [row - page, column], PageDown: [row + page, column], Home: [command ? 0 : row, 0], End: [command ? Infinity : row, Infinity],
    };
    const move = moves[key];
    if (move) this.select(...move);
    else if (command && /^[yz]$/i.test(key)) this.travel(() => (shiftKey || key === "y" ? this.sheet.redo() : this.sheet.undo()));
    else if (command) return false;
    else if (key === "Delete" || key === "Backspace") this.change(() => this.sheet.set(row, column, ""));
    else if (key === "Enter" || key === "F2") this.type();
    else if ([...key].length === 1) this.type(key);
    else {
      if (key === "Dead" || key === "Process") this.type(""); // the browser goes on composing the character there
      return false;
    }
    return true;
  }

  /** Edits the selected cell. Each key reaches the draft at once, so saving or reloading loses none. */
  private type(start?: string) {
    const { cells, sheet } = this;
    const { row, column } = cells;
    if (!sheet.editable) return;
    this.select(row, column);
    const input = h("textarea", { rows: 1, wrap: "off", spellcheck: "false", "aria-label": `Cell ${columnName(column)}${row + 1}` });
    const [before, written] = [sheet.cell(row, column), sheet.rows[row] ?? []];
    const write = () => {
      sheet.rows[row] = written;
      sheet.set(row, column, input.value);
      edit(this.path, sheet.text);
    };
    sheet.begin();
    input.value = start ?? before;
    input.oninput = write;
    input.onblur = () => {
      if (document.activeElement === input) return; // only the window was left
      input.onblur = null;
      cells.typing = false;
      queueMicrotask(() => cells.redraw([row]));
    };
    input.onkeydown = (event) => {
      const step = event.shiftKey ? -1 : 1;
      if (event.isComposing || !["Escape", "Enter", "Tab"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Escape") this.travel(() => sheet.undo());
      else this.select(row + (event.key === "Enter" ? step : 0), column + (event.key === "Tab" ? step : 0));
    };
    cells.typing = true;
    cells.selected?.replaceChildren(input);
    input.focus();
    write();
  }

  private copy(event: ClipboardEvent) {
    if (this.cells.typing) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", this.sheet.cell(this.cells.row, this.cells.column));
  }

  /** Takes one cell as it is, or a block as spreadsheets copy it. */
  private paste(event: ClipboardEvent) {
    if (this.cells.typing) return;
    event.preventDefault();
    const text = (event.clipboardData?.getData("text/plain") ?? "").replace(/\r\n?/g, "\n");
    const block = /[\t\n]/.test(text) ? splitRows(text, "\t").map((cells) => cells.map(unquote)) : [[text]];
    const { row, column } = this.cells;
    if (text) this.change(() => block.forEach((cells, i) => cells.forEach((value, j) => this.sheet.set(row + i, column + j, value))));
  }
}
