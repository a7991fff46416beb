// The grid editor for tables. It handles the mouse, keys and clipboard as a spreadsheet does; cells.ts draws it.
import { button, fill, h } from "../dom";
import type { EditBuffer } from "../drafts";
import type { Place, Problem, Step } from "../protocol";
import { edit } from "../store";
import { Cells, type Mark, cellKey, columnName, rowHeight } from "./cells";
import { fromClipboard, toClipboard } from "./clipboard";
import type { Sheet } from "./sheet";
import type { Surface } from "./surface";

export class Grid implements Surface {
  readonly element: HTMLElement;
  private cells: Cells;
  private status = h("div", { class: "cell-status" });
  /** The first row that fired for the latest case that fired any. */
  private firedRow?: number;

  constructor(private buffer: EditBuffer, private sheet: Sheet) {
    const cells = (this.cells = new Cells(sheet));
    const tool = (label: string, change: () => void) => button(label, () => this.change(change));
    const tools = [
      tool("Add row", () => sheet.insertRow((cells.row = Math.min(cells.row + 1, sheet.rows.length)))),
      tool("Delete row", () => cells.row > sheet.header && sheet.deleteRow(cells.row)),
      tool("Add column", () => sheet.insertColumn((cells.column = Math.min(cells.column + 1, sheet.width)))),
      tool("Delete column", () => sheet.deleteColumn(cells.column)),
      button("Undo", () => this.update(() => sheet.undo())),
    ];
    this.element = h("div", { class: "grid" }, sheet.editable && h("div", { class: "bar" }, tools), cells.element, this.status);
    cells.element.setAttribute("aria-label", `Table ${buffer.path}`);
    cells.element.setAttribute("aria-readonly", String(!sheet.editable));
    cells.element.onkeydown = (event) => {
      if (event.target === cells.element && this.press(event)) event.preventDefault();
    };
    cells.element.onmousedown = (event) => this.click(event);
    cells.element.oncopy = (event) => this.copy(event);
    cells.element.onpaste = (event) => this.paste(event);
    this.describe();
  }

  get cursor() {
    return { path: this.buffer.path, line: this.cells.row + 1, column: this.cells.column + 1 };
  }

  moveTo({ line, column = 1 }: Place) {
    this.cells.select(line - 1, column - 1);
    this.describe();
  }

  focus() {
    this.cells.element.focus({ preventScroll: true });
  }

  private holds(at: Place) {
    return at.path === this.buffer.path && (at.sheet ?? "") === this.sheet.name;
  }

  showProblems(problems: Problem[]) {
    const marks = new Map<string, Mark>();
    const headings = Array.from({ length: this.cells.width }, (_, column) => this.sheet.cell(this.sheet.header, column));
    for (const { at, kind, message, hint, notes, facts } of problems.toReversed()) { // The most severe problem comes first, so it is set last and wins.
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
    const tried = steps.filter(({ at }) => this.holds(at));
    // A row of a sheet with two facts in its corner has a rule in each cell. One that held speaks for the row.
    const held = tried.filter(({ at, outcome }) => at.column && outcome !== "no");
    this.cells.outcomes = new Map([...tried, ...held].map(({ at, outcome }) => [at.line - 1, outcome]));
    this.cells.heldCells = new Set(held.map(({ at: { line, column = 0 } }) => cellKey(line - 1, column - 1)));
    this.cells.redraw();
    const fired = [...this.cells.outcomes].find(([, outcome]) => outcome !== "no");
    const isNew = fired?.[0] !== this.firedRow;
    if (fired) this.firedRow = fired[0];
    // Saving shows the same result again. That must not move the selection, at which the buttons act.
    if (!fired || !isNew || this.element.contains(document.activeElement)) return;
    this.cells.select(fired[0], this.cells.column);
    this.describe();
  }

  reveal({ line, column = 1 }: Place) {
    this.select(line - 1, column - 1);
  }

  private select(row: number, column: number) {
    this.focus();
    this.cells.select(row, column);
    this.describe();
  }

  /** Fills the status line below the grid with the full text of the selected cell, and any problem with it. */
  private describe() {
    const { row, column, problems } = this.cells;
    const mark = problems.get(cellKey(row, column)) ?? problems.get(cellKey(row, -1));
    fill(this.status, h("b", {}, columnName(column) + (row + 1)), h("code", {}, this.sheet.cell(row, column)), mark && h("span", { class: mark.kind }, mark.message));
  }

  /** Makes a change to the sheet, as one step of its undo history. */
  private change(make: () => void) {
    this.update(() => {
      this.sheet.begin();
      make();
    });
  }

  /** Changes the sheet, passes its new text on to the draft, and redraws. */
  private update(change: () => void) {
    if (!this.sheet.editable) return;
    change();
    edit(this.buffer, this.sheet.text);
    this.cells.measure();
    this.select(this.cells.row, this.cells.column);
  }

  /** Selects the clicked cell, or the first cell of the row whose number was clicked. */
  private click(event: MouseEvent) {
    if (!(event.target instanceof HTMLElement) || event.target instanceof HTMLTextAreaElement) return;
    const { cell, row: numbered } = event.target.closest<HTMLElement>("[data-cell], [data-row]")?.dataset ?? {};
    const key = cell ?? numbered;
    if (!key) return;
    event.preventDefault();
    const [row = 0, column = 0] = key.split(":").map(Number);
    this.select(row, column);
    if (cell && event.detail === 2) this.type();
  }

  /** Returns the row and column to which a key moves the selection, or undefined for any other key. */
  private destination({ key, ctrlKey, metaKey }: KeyboardEvent) {
    const { row, column, element } = this.cells;
    const toEdge = ctrlKey || metaKey;
    const page = Math.floor(element.clientHeight / rowHeight) - 2;
    const [lastRow, lastColumn] = [this.sheet.rows.length - 1, this.sheet.width - 1];
    const moves: Record<string, [number, number] | undefined> = {
      ArrowUp: [toEdge ? 0 : row - 1, column], ArrowDown: [toEdge ? lastRow : row + 1, column],
      ArrowLeft: [row, toEdge ? 0 : column - 1], ArrowRight: [row, toEdge ? lastColumn : column + 1],
      PageUp: [row - page, column], PageDown: [row + page, column], Home: [toEdge ? 0 : row, 0], End: [toEdge ? lastRow : row, lastColumn],
    };
    return moves[key];
  }

  /** Acts on a key that is pressed while no cell is being edited. Returns false for a key that the browser should handle. */
  private press(event: KeyboardEvent) {
    const { key, ctrlKey, metaKey, shiftKey, altKey } = event;
    const { row, column } = this.cells;
    const command = (ctrlKey || metaKey) && !altKey; // Ctrl with Alt is AltGr, which types a character.
    const move = this.destination(event);
    if (move) this.select(...move);
    else if (command && /^[yz]$/i.test(key)) this.update(() => (shiftKey || /y/i.test(key) ? this.sheet.redo() : this.sheet.undo()));
    else if (command) return false;
    else if (key === "Delete" || key === "Backspace") this.change(() => this.sheet.set(row, column, ""));
    else if (key === "Enter" || key === "F2") this.type();
    else if ([...key].length === 1) this.type(key);
    else {
      if (key === "Dead" || key === "Process") this.type(""); // An accent or an input method: the browser finishes the character in the cell.
      return false;
    }
    return true;
  }

  /**
   * Edits the selected cell: from its present text or, if the user has simply begun to type, from `start`.
   * Each key reaches the draft at once, so saving or reloading loses none.
   */
  private type(start?: string) {
    const { cells, sheet } = this;
    const { row, column } = cells;
    if (!sheet.editable) return;
    this.select(row, column);
    const input = h("textarea", { rows: 1, wrap: "off", spellcheck: "false", "aria-label": `Cell ${columnName(column)}${row + 1}` });
    const before = sheet.cell(row, column);
    const [rowCount, columnCount] = [sheet.rows.length, sheet.width];
    const write = () => {
      sheet.restartStep();
      sheet.set(row, column, input.value);
      edit(this.buffer, sheet.text);
      if (row >= rowCount || column >= columnCount) cells.measure(); // The table has grown into its margin.
    };
    sheet.begin();
    input.value = start ?? before;
    input.oninput = write;
    input.onblur = () => {
      if (document.activeElement === input) return; // The whole window lost the focus, and the edit goes on when it returns.
      input.onblur = null;
      cells.typing = false;
      queueMicrotask(() => cells.redraw([row]));
    };
    input.onkeydown = (event) => {
      if (event.isComposing) return;
      const step = event.shiftKey ? -1 : 1;
      // As in a spreadsheet, the arrow keys leave a cell that is being typed over. In a cell that was
      // opened for editing they move the caret, except that Up and Down leave a cell of one line.
      const leaves = start === undefined ? /Up|Down/.test(event.key) && !input.value.includes("\n") : /Arrow|Page/.test(event.key);
      const move = leaves && !event.shiftKey && this.destination(event);
      if (event.key === "Escape") this.update(() => sheet.restartStep());
      else if (event.key === "Enter") this.select(row + step, column);
      else if (event.key === "Tab") this.select(row, column + step);
      else if (move) this.select(...move);
      else return;
      event.preventDefault();
    };
    cells.typing = true;
    cells.selected?.replaceChildren(input);
    input.focus();
    write();
  }

  private copy(event: ClipboardEvent) {
    if (this.cells.typing) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", toClipboard(this.sheet.cell(this.cells.row, this.cells.column)));
  }

  private paste(event: ClipboardEvent) {
    if (this.cells.typing) return;
    event.preventDefault();
    const block = fromClipboard(event.clipboardData?.getData("text/plain") ?? "");
    const { row, column } = this.cells;
    if (block.length > 0) this.change(() => block.forEach((cells, i) => cells.forEach((value, j) => this.sheet.set(row + i, column + j, value))));
  }
}
