// The grid editor for tables. It handles keys and the clipboard as a spreadsheet does; mouse.ts handles the mouse, and cells.ts draws it.
import { button, fill, h } from "../dom";
import type { EditBuffer } from "../drafts";
import { commandLetter, isBrowserShortcut, isCommand } from "../keys";
import type { Place, Problem, Step } from "../protocol";
import { edit } from "../store";
import { Cells, cellKey, rowHeight } from "./cells";
import { fromClipboard, onClipboard, toClipboard } from "./clipboard";
import { Finder } from "./find";
import { followCell } from "./follow";
import { marksOf } from "./marks";
import { followMouse } from "./mouse";
import { type Position, Selection, cellName } from "./selection";
import type { Sheet } from "./sheet";
import type { Surface } from "./surface";

/** How many pixels a key press adds to the width of a column, or takes from it. */
const widthStep = 24;

const positionOf = ({ line, column = 1 }: Place): Position => ({ row: line - 1, column: column - 1 });

export class Grid implements Surface {
  readonly element: HTMLElement;
  private cells: Cells;
  private finder: Finder;
  private status = h("div", { class: "cell-status" });
  /** Names the first rule that fired for the latest case that fired any. */
  private firedRule = "";
  /** The cell to which Tab last moved, and the column in which that run of Tabs began. */
  private tabbed?: { to: Position; firstColumn: number };
  /** The text box of the cell that was last opened, and whether that cell is being typed over. */
  private opened?: { input: HTMLTextAreaElement; typedOver: boolean };

  constructor(private buffer: EditBuffer, private sheet: Sheet) {
    const cells = (this.cells = new Cells(sheet, buffer.path));
    this.finder = new Finder(cells, (cell) => this.show(cell));
    this.element = h("div", { class: "grid" }, h("div", { class: "bar" }, sheet.editable && this.tools(), this.finder.element), cells.element, this.status);
    cells.element.setAttribute("aria-label", `Table ${buffer.path}`);
    cells.element.setAttribute("aria-readonly", String(!sheet.editable));
    this.element.onkeydown = (event) => {
      if (commandLetter(event) === "f") this.finder.focus();
      else if (event.target !== cells.element || !this.press(event)) return;
      event.preventDefault();
    };
    followMouse(cells, (selection) => this.select(selection), () => this.type());
    onClipboard(cells.element, { copy: () => this.copy(), clear: () => this.clear(), paste: (text) => this.paste(text) });
    this.describe();
  }

  private tools() {
    const { sheet, cells } = this;
    const tool = (label: string, change: (selection: Selection) => Position) => button(label, () => this.change(() => new Selection(change(cells.selection))));
    return [
      tool("Add row", ({ active, bottomRight }) => {
        const row = Math.min(bottomRight.row + 1, sheet.rows.length);
        sheet.insertRow(row);
        return { ...active, row };
      }),
      tool("Delete row", ({ topLeft, bottomRight }) => {
        sheet.deleteRows(topLeft.row, bottomRight.row);
        return topLeft;
      }),
      tool("Add column", ({ active, bottomRight }) => {
        const column = Math.min(bottomRight.column + 1, sheet.width);
        sheet.insertColumn(column);
        return { ...active, column };
      }),
      tool("Delete column", ({ topLeft, bottomRight }) => {
        sheet.deleteColumns(topLeft.column, bottomRight.column);
        return topLeft;
      }),
      button("Undo", () => this.update(() => sheet.undo())),
      button("Redo", () => this.update(() => sheet.redo())),
    ];
  }

  takeOver(older: Surface): (() => void) | undefined {
    if (!(older instanceof Grid)) return undefined;
    const { cells, opened } = older;
    const cell = followCell(older.sheet, this.sheet, cells.selection.active);
    this.show(cell ?? cells.selection.active);
    if (!cell) return undefined;
    if (document.activeElement === cells.element) return () => this.focus();
    if (document.activeElement !== opened?.input) return undefined;
    const { value, selectionStart, selectionEnd } = opened.input;
    return () => this.openCell(value, opened.typedOver).setSelectionRange(selectionStart, selectionEnd);
  }

  private focus() {
    this.cells.element.focus({ preventScroll: true });
  }

  reveal(at: Place) {
    this.goTo(positionOf(at));
  }

  private holds(at: Place) {
    return at.path === this.buffer.path && (at.sheet ?? "") === this.sheet.name;
  }

  showProblems(problems: Problem[]) {
    this.cells.problems = marksOf(problems, this.sheet, (at) => this.holds(at));
    this.cells.redraw();
    this.describe();
  }

  showSteps(steps: Step[]) {
    const tried = steps.filter(({ at }) => this.holds(at));
    const held = tried.filter(({ outcome }) => outcome !== "no");
    // A row of a two-way table has a rule in each cell. One that held speaks for the row.
    this.cells.outcomes = new Map([...tried, ...held].map(({ at, outcome }) => [at.line - 1, outcome]));
    this.cells.heldCells = new Set(held.map(({ at: { line, column = 0 } }) => cellKey(line - 1, column - 1)));
    this.cells.redraw();
    if (!held[0]) return;
    const { line, column } = held[0].at;
    const isNew = this.firedRule !== `${line}:${column}`;
    this.firedRule = `${line}:${column}`;
    // Saving shows the same result again. That must not move the selection, at which the buttons act.
    if (isNew && !this.element.contains(document.activeElement)) this.show({ row: line - 1, column: column ? column - 1 : this.cells.selection.active.column });
  }

  /** Sets the selection and takes the focus, without scrolling. */
  private select(selection: Selection) {
    this.tabbed = undefined;
    this.focus();
    this.cells.select(selection);
    this.describe();
  }

  /** Selects one cell and scrolls to it, without taking the focus. */
  private show(cell: Position) {
    this.cells.select(new Selection(cell));
    this.cells.scrollTo(this.cells.selection.active);
    this.describe();
  }

  private goTo(cell: Position) {
    this.focus();
    this.show(cell);
  }

  /** Fills the status line below the grid with the name of the selection, the full text of the active cell, and any problem with it. */
  private describe() {
    const { selection, problems } = this.cells;
    const { row, column } = selection.active;
    const mark = problems.get(cellKey(row, column)) ?? problems.get(cellKey(row, -1));
    fill(this.status, h("b", {}, selection.name), h("code", {}, this.sheet.cell(row, column)), mark && h("span", { class: mark.kind }, mark.message));
    this.finder.count();
  }

  /** Makes a change to the sheet, as one step of its undo history. `make` returns what to select afterwards. */
  private change(make: () => Selection) {
    this.update(() => {
      this.sheet.begin(this.cells.selection);
      return make();
    });
  }

  /** Changes the sheet, and redraws. `change` returns what to select afterwards, or nothing to keep the selection. */
  private update(change: () => Selection | void) {
    if (!this.sheet.editable) return;
    this.focus(); // This ends any typing in a cell.
    const selection = change() ?? this.cells.selection;
    this.publish();
    this.select(selection);
    this.cells.scrollTo(this.cells.selection.active);
  }

  /** Passes the sheet's text on to the draft, and brings the columns and the search up to date. */
  private publish() {
    edit(this.buffer, this.sheet.text);
    this.finder.search();
    this.cells.layOut();
  }

  /** Returns the cell to which a key leads from another, or undefined for a key that does not move. */
  private destination({ key, ctrlKey, metaKey }: KeyboardEvent, { row, column }: Position): Position | undefined {
    const toEdge = ctrlKey || metaKey;
    const page = Math.max(1, Math.floor(this.cells.element.clientHeight / rowHeight) - 2);
    const last = this.sheet.whole.end;
    const moves: Record<string, [number, number] | undefined> = {
      ArrowUp: [toEdge ? 0 : row - 1, column], ArrowDown: [toEdge ? last.row : row + 1, column],
      ArrowLeft: [row, toEdge ? 0 : column - 1], ArrowRight: [row, toEdge ? last.column : column + 1],
      PageUp: [row - page, column], PageDown: [row + page, column], Home: [toEdge ? 0 : row, 0], End: [toEdge ? last.row : row, last.column],
    };
    const move = moves[key];
    return move && { row: move[0], column: move[1] };
  }

  /** Returns the column from which a run of Tabs led to the active cell, or else that cell's own. As in a spreadsheet, Enter goes back there. */
  private get firstColumn() {
    const { row, column } = this.cells.selection.active;
    return this.tabbed?.to.row === row && this.tabbed.to.column === column ? this.tabbed.firstColumn : column;
  }

  private tab(step: number) {
    const { firstColumn, cells: { selection: { active } } } = this;
    this.goTo({ ...active, column: active.column + step });
    const to = this.cells.selection.active;
    this.tabbed = { to, firstColumn: Math.min(firstColumn, to.column) };
  }

  /** Acts on a key that is pressed while no cell is being edited. Returns false for a key that the browser should handle. */
  private press(event: KeyboardEvent) {
    const { key, shiftKey, altKey } = event;
    const { cells, sheet } = this;
    const { selection } = cells;
    const [command, letter] = [isCommand(event), commandLetter(event)];
    const move = this.destination(event, shiftKey ? selection.end : selection.active);
    if (altKey && shiftKey && /^Arrow(Left|Right)$/.test(key)) this.widen(key === "ArrowRight" ? widthStep : -widthStep);
    else if (move && shiftKey) this.extendTo(move);
    else if (move) this.goTo(move);
    else if (key === " " && (shiftKey || command)) this.select(command ? sheet.wholeColumns(selection) : sheet.wholeRows(selection));
    else if (letter === "a") this.select(sheet.whole);
    else if (letter === "y" || letter === "z") this.update(() => (shiftKey || letter === "y" ? sheet.redo() : sheet.undo()));
    else if (command || isBrowserShortcut(event)) return false;
    else if (key === "Tab") {
      if (shiftKey ? selection.active.column === 0 : selection.active.column >= sheet.width - 1) return false; // At the table's edge, Tab leaves the grid.
      this.tab(shiftKey ? -1 : 1);
    } else if (key === "Escape") this.goTo(selection.active);
    else if (key === "Backspace" || (key === "Delete" && !shiftKey)) this.clear(); // Shift+Delete cuts.
    else if (key === "Enter" || key === "F2") this.type();
    else if ([...key].length === 1) this.type(key);
    else {
      if (key === "Dead" || key === "Process") this.type(""); // An accent or an input method: the browser finishes the character in the cell.
      return false;
    }
    return true;
  }

  private extendTo(end: Position) {
    this.select(new Selection(this.cells.selection.active, end));
    this.cells.scrollTo(this.cells.selection.end);
  }

  private widen(pixels: number) {
    const { cells } = this;
    for (const column of cells.selection.columns) cells.widths.set(column, (cells.columns[column] ?? 0) + pixels);
    cells.layOut();
  }

  /** Edits the active cell: from its present text or, if the user has simply begun to type, from `start`. */
  private type(start?: string) {
    const { row, column } = this.cells.selection.active;
    if (!this.sheet.editable) return;
    this.openCell(start ?? this.sheet.cell(row, column), start !== undefined).dispatchEvent(new Event("input"));
  }

  /** Puts a text box in the active cell, and returns it. Each key reaches the draft at once, so saving or reloading loses none. */
  private openCell(text: string, typedOver: boolean) {
    const { cells, sheet } = this;
    const { active } = cells.selection;
    const { row, column } = active;
    this.goTo(active);
    const input = h("textarea", { rows: 1, wrap: "off", spellcheck: "false", "aria-label": `Cell ${cellName(active)}` });
    sheet.begin(cells.selection);
    input.value = text;
    input.oninput = () => {
      sheet.restartStep();
      sheet.set(row, column, input.value);
      this.publish();
    };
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
      const leaves = typedOver ? /Arrow|Page/.test(event.key) : /Up|Down/.test(event.key) && !input.value.includes("\n");
      const move = leaves && !event.shiftKey && this.destination(event, active);
      if (event.key === "Escape") this.update(() => sheet.restartStep());
      else if (event.key === "Enter") this.goTo({ row: row + step, column: this.firstColumn });
      else if (event.key === "Tab") this.tab(step);
      else if (move) this.goTo(move);
      else return;
      event.preventDefault();
    };
    cells.typing = true;
    cells.elementAt(active)?.replaceChildren(input);
    input.focus();
    this.opened = { input, typedOver };
    return input;
  }

  private copy() {
    const { rows, columns } = this.cells.selection;
    return toClipboard(rows.map((row) => columns.map((column) => this.sheet.cell(row, column))));
  }

  private clear() {
    this.paste("\n"); // One empty cell, which is repeated over the selection.
  }

  /** Pastes a block of cells at the selection's top left. As in a spreadsheet, the block is repeated if that fills the selection exactly. */
  private paste(text: string) {
    const block = fromClipboard(text);
    if (block.length === 0) return;
    const { selection } = this.cells;
    const { topLeft, rows, columns } = selection;
    const blockWidth = block.reduce((most, cells) => Math.max(most, cells.length), 1);
    const repeats = rows.length % block.length === 0 && columns.length % blockWidth === 0;
    const [height, width] = repeats ? [rows.length, columns.length] : [block.length, blockWidth];
    this.change(() => {
      for (let i = 0; i < height; i++) {
        for (let j = 0; j < width; j++) this.sheet.set(topLeft.row + i, topLeft.column + j, block[i % block.length]?.[j % blockWidth] ?? "");
      }
      return repeats ? selection : new Selection(topLeft, { row: topLeft.row + height - 1, column: topLeft.column + width - 1 });
    });
  }
}
