// Draws the cells of a grid. Only the rows that are scrolled into view have DOM elements, so a long table is as fast as a short one.
import { h } from "../dom";
import type { Sheet } from "./sheet";

export const rowHeight = 30;
const [numberWidth, spareRows] = [84, 8];

export interface Mark {
  kind: string;
  message: string;
}

/** Returns the key of a cell in a map of marks. Column -1 stands for the whole row. */
export const cellKey = (row: number, column: number) => `${row}:${column}`;

/** Returns the letters of a column as in a spreadsheet: 0 is A, and 26 is AA. */
export function columnName(column: number): string {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

export class Cells {
  readonly element = h("div", { class: "scroller", role: "grid", tabindex: 0 });
  problems = new Map<string, Mark>();
  outcomes = new Map<number, string>();
  /** The cells that are rules of their own, as in a sheet with two facts in its corner, and that held for the case being tried. */
  heldCells = new Set<string>();
  /** The row of the selected cell, counted from 0 like its column below. */
  row: number;
  column = 0;
  /** Whether the selected cell is being edited. Its row is then not redrawn, since that would remove the text box. */
  typing = false;
  /** The number of columns that are drawn. */
  width = 1;
  private head = h("div", { class: "head", role: "rowgroup" });
  private body = h("div", { class: "rows", role: "rowgroup" });
  private drawn = new Map<number, HTMLElement>();

  constructor(private sheet: Sheet) {
    this.row = Math.min(sheet.header + 1, sheet.rows.length - 1);
    this.element.append(this.head, this.body);
    this.element.setAttribute("aria-activedescendant", "selected-cell");
    this.element.onscroll = () => this.drawInSight();
    new ResizeObserver(() => this.drawInSight()).observe(this.element);
    this.measure();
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

  get selected() {
    return this.element.querySelector<HTMLElement>("#selected-cell");
  }

  /** Sets the width of each column from the text in its first 100 rows, and redraws. */
  measure() {
    const { sheet } = this;
    this.width = sheet.width + this.margin;
    const widths = Array.from({ length: this.width }, (_, column) => {
      const lengths = Array.from({ length: 100 }, (_, i) => sheet.cell(sheet.header + i, column).length);
      return Math.min(340, Math.max(80, 7 * Math.max(...lengths) + 32));
    });
    this.element.style.setProperty("--columns", [numberWidth, ...widths].map((width) => `${width}px`).join(" "));
    this.element.style.setProperty("--row", `${rowHeight}px`);
    this.element.setAttribute("aria-rowcount", String(this.height));
    this.body.style.height = `${(this.height - sheet.header - 1) * rowHeight}px`;
    this.redraw();
  }

  redraw(only = [...this.drawn.keys()]) {
    for (const row of only) {
      if (!this.typing || row !== this.row) this.forget(row);
    }
    this.drawInSight();
  }

  select(row: number, column: number) {
    const before = this.row;
    this.row = Math.max(this.sheet.header, Math.min(row, this.height - 1));
    this.column = Math.max(0, Math.min(column, this.width - 1));
    this.redraw([before, this.row]);
    this.selected?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.drawInSight();
  }

  private forget(row: number) {
    this.drawn.get(row)?.remove();
    this.drawn.delete(row);
  }

  private drawInSight() {
    const { header } = this.sheet;
    const first = header + Math.max(1, Math.floor(this.element.scrollTop / rowHeight) - spareRows);
    const end = Math.min(this.height, first + Math.ceil(this.element.clientHeight / rowHeight) + 2 * spareRows);
    const wanted = new Set([header, this.row]);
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
    const cells = Array.from({ length: this.width }, (_, column) => {
      const mark = this.problems.get(cellKey(row, column));
      const selected = row === this.row && column === this.column;
      const role = row === this.sheet.header ? "columnheader" : "gridcell";
      const state = { id: selected && "selected-cell", "aria-selected": selected && "true", "aria-invalid": mark && "true" };
      return h("div", { role, class: mark?.kind ?? (this.heldCells.has(cellKey(row, column)) && "held"), title: mark?.message, "data-cell": cellKey(row, column), ...state }, this.sheet.cell(row, column));
    });
    const word = problem?.kind ?? (outcome === "fired" && outcome);
    const number = h("div", { role: "rowheader", title: problem?.message, "data-row": row }, h("small", {}, word), String(row + 1));
    return h("div", { role: "row", "aria-rowindex": row + 1, class: problem ? `near-${problem.kind}` : outcome && `tried-${outcome}` }, number, cells);
  }
}
