// Draws the cells of a grid. Only the rows that are scrolled into view have DOM elements, so a long table is as fast as a short one.
import { fill, h } from "../dom";
import { type Position, Selection, columnName } from "./selection";
import type { Sheet } from "./sheet";
import { ColumnWidths } from "./widths";

export const rowHeight = 30;
const [numberWidth, spareRows] = [84, 8];

export interface Mark {
  kind: string;
  message: string;
}

/** Returns the key of a cell in a map of marks. Column -1 stands for the whole row. */
export const cellKey = (row: number, column: number) => `${row}:${column}`;

export class Cells {
  readonly element = h("div", { class: "scroller", role: "grid", tabindex: 0, "aria-multiselectable": "true", "aria-activedescendant": "active-cell" });
  readonly widths: ColumnWidths;
  problems = new Map<string, Mark>();
  outcomes = new Map<number, string>();
  /** The cells that are rules of their own, as in a two-way table, and that held for the case being tried. */
  heldCells = new Set<string>();
  /** Reports whether a cell's text has what the user is searching for. */
  isFound: (text: string) => boolean = () => false;
  selection: Selection;
  /** Whether the active cell is being edited. Its row is then not redrawn, since that would remove the text box. */
  typing = false;
  /** The width in pixels of each column that is drawn. */
  columns: number[] = [];
  private letters = h("div", { class: "letters", "aria-hidden": "true" });
  private head = h("div", { class: "head", role: "rowgroup" }, this.letters);
  private body = h("div", { class: "rows", role: "rowgroup" });
  private drawn = new Map<number, HTMLElement>();

  constructor(readonly sheet: Sheet, path: string) {
    this.widths = new ColumnWidths(sheet, path);
    this.selection = new Selection({ row: Math.min(sheet.header + 1, sheet.rows.length - 1), column: 0 });
    this.element.append(this.head, this.body);
    this.element.style.setProperty("--row", `${rowHeight}px`);
    this.element.onscroll = () => this.drawInSight();
    new ResizeObserver(() => this.drawInSight()).observe(this.element);
    this.layOut();
  }

  /**
   * How many empty rows, and how many empty columns, are drawn after the table's own. Without them
   * the selection could not leave the last cell, and the next value typed would replace that cell's.
   */
  private get margin() {
    return this.sheet.editable ? 1 : 0;
  }

  private get height() {
    return this.sheet.rows.length + this.margin;
  }

  elementAt({ row, column }: Position) {
    return this.element.querySelector<HTMLElement>(`[data-cell="${cellKey(row, column)}"]`);
  }

  /** Returns the cell at a point of the window. The point may be outside the table, and the cell then is too. */
  positionAt(x: number, y: number): Position {
    const { left, top } = this.body.getBoundingClientRect();
    let right = left + numberWidth;
    const column = this.columns.filter((width) => (right += width) <= x).length;
    return { row: this.sheet.header + 1 + Math.floor((y - top) / rowHeight), column };
  }

  /** Sets the size of the grid and the widths of its columns, and redraws. */
  layOut() {
    const { sheet } = this;
    const before = this.typing ? this.columns : []; // A column that shrank at each key would make the table jump.
    this.columns = this.widths.all(sheet.width + this.margin).map((width, column) => Math.max(width, before[column] ?? 0));
    this.element.style.setProperty("--columns", [numberWidth, ...this.columns].map((width) => `${width}px`).join(" "));
    this.element.setAttribute("aria-rowcount", String(this.height));
    this.body.style.height = `${(this.height - sheet.header - 1) * rowHeight}px`;
    this.drawLetters();
    this.redraw();
  }

  redraw(only = [...this.drawn.keys()]) {
    for (const row of only) {
      if (!this.typing || row !== this.selection.active.row) this.forget(row);
    }
    this.drawInSight();
  }

  /** Selects as much of a selection as is in the grid. */
  select({ active, end }: Selection) {
    const inGrid = ({ row, column }: Position) => ({
      row: Math.max(this.sheet.header, Math.min(row, this.height - 1)),
      column: Math.max(0, Math.min(column, this.columns.length - 1)),
    });
    const before = this.selection;
    this.selection = new Selection(inGrid(active), inGrid(end));
    this.drawLetters();
    this.redraw([...this.drawn.keys()].filter((row) => before.hasRow(row) || this.selection.hasRow(row)));
  }

  /** Scrolls a corner of the selection into view. */
  scrollTo(corner: Position) {
    if (corner.row === this.sheet.header) this.element.scrollTop = 0; // The header is always in view, but is above all other rows.
    this.elementAt(corner)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.drawInSight();
  }

  private forget(row: number) {
    this.drawn.get(row)?.remove();
    this.drawn.delete(row);
  }

  private drawLetters() {
    const letter = (column: number) => {
      const handle = h("span", { class: "handle", "data-handle": column, title: "Drag to set the width, or double-click to fit the text" });
      return h("div", { "data-column": column, class: this.selection.hasColumn(column) && "chosen" }, columnName(column), handle);
    };
    fill(this.letters, h("div", { "data-corner": true, title: "Select all" }), this.columns.map((_, column) => letter(column)));
  }

  private drawInSight() {
    const { header } = this.sheet;
    const first = header + Math.max(1, Math.floor(this.element.scrollTop / rowHeight) - spareRows);
    const end = Math.min(this.height, first + Math.ceil(this.element.clientHeight / rowHeight) + 2 * spareRows);
    const wanted = new Set([header, this.selection.active.row, this.selection.end.row]);
    for (let row = first; row < end; row++) wanted.add(row);
    for (const row of this.drawn.keys()) if (!wanted.has(row)) this.forget(row);
    for (const row of wanted) {
      if (this.drawn.has(row)) continue;
      const element = this.drawRow(row);
      this.drawn.set(row, element);
      if (row !== header) element.style.top = `${(row - header - 1) * rowHeight}px`;
      (row === header ? this.head : this.body).append(element);
    }
  }

  private drawRow(row: number) {
    const [problem, outcome] = [this.problems.get(cellKey(row, -1)), this.outcomes.get(row)];
    const word = problem?.kind ?? (outcome === "fired" && outcome);
    const number = h("div", { role: "rowheader", title: problem?.message, "data-row": row, class: this.selection.hasRow(row) && "chosen" }, h("small", {}, word), String(row + 1));
    const cells = this.columns.map((_, column) => this.drawCell(row, column));
    return h("div", { role: "row", "aria-rowindex": row + 1, class: problem ? `near-${problem.kind}` : outcome && `tried-${outcome}` }, number, cells);
  }

  private drawCell(row: number, column: number) {
    const { selection, sheet } = this;
    const [key, text] = [cellKey(row, column), sheet.cell(row, column)];
    const mark = this.problems.get(key);
    return h("div", {
      role: row === sheet.header ? "columnheader" : "gridcell",
      id: row === selection.active.row && column === selection.active.column && "active-cell",
      class: [mark?.kind, this.heldCells.has(key) && "held", this.isFound(text) && "found"].filter(Boolean).join(" ") || undefined,
      title: mark?.message,
      "data-cell": key,
      "aria-selected": selection.hasRow(row) && selection.hasColumn(column) && "true",
      "aria-invalid": mark && "true",
    }, text);
  }
}
