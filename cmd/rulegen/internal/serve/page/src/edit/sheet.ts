// The cells of a table, and their undo history. A CSV file's cells are kept as they were written,
// with their quotes and spaces, so that the file's text changes only where a cell was edited.
import type { SheetView } from "../protocol";

const quoted = /^\s*"([^"]*(?:""[^"]*)*)"$/;
const maxUndo = 200;

/** Splits CSV text into rows of cells, leaving each cell as it was written. */
export function splitRows(text: string, separator: string) {
  const escaped = `\\u${separator.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const field = new RegExp(`([^\\S\\n${escaped}]*"[^"]*(?:""[^"]*)*"|[^${escaped}\\n]*)(${escaped}|\\n|$)`, "gy");
  const rows: string[][] = [];
  let row: string[] = [];
  for (const [, written = "", end] of text.matchAll(field)) {
    row.push(written);
    if (end === separator) continue;
    if (end || row.length > 1 || written) rows.push(row);
    if (!end) break;
    row = [];
  }
  return rows;
}

export function quote(value: string) {
  return `"${value.replaceAll('"', '""')}"`;
}

/** Returns the value of a CSV cell: the text inside its quotes or, if it has none, the text without surrounding spaces. */
export function unquote(written: string) {
  return quoted.exec(written)?.[1]?.replaceAll('""', '"') ?? written.trim();
}

/** A CSV file, which can be edited, or one sheet of a workbook, which cannot. Rows and columns count from 0. */
export class Sheet {
  readonly name: string;
  readonly header: number;
  readonly editable: boolean;
  rows: string[][];
  private separator: string;
  private lastLineEnd: string;
  private past: string[][][] = [];
  private future: string[][][] = [];

  constructor(view: SheetView, text: string) {
    this.name = view.name;
    this.separator = view.separator;
    this.editable = view.separator !== "";
    this.rows = this.editable ? splitRows(text, view.separator) : view.rows;
    this.header = view.header - 1;
    this.lastLineEnd = text.endsWith("\n") ? "\n" : "";
  }

  get width() {
    return this.rows.reduce((most, row) => Math.max(most, row.length), 1);
  }

  get text() {
    return this.rows.map((row) => row.join(this.separator)).join("\n") + this.lastLineEnd;
  }

  cell(row: number, column: number) {
    const written = this.rows[row]?.[column] ?? "";
    return this.editable ? unquote(written) : written;
  }

  /** Starts a step of the undo history. An edit replaces a row's array and never modifies it, so the steps can share unchanged rows. */
  begin() {
    this.past = [...this.past.slice(-maxUndo), this.rows];
    this.future = [];
    this.rows = [...this.rows];
  }

  /** Takes back all changes since `begin`, and stays in the same step of the undo history. */
  restartStep() {
    this.rows = [...(this.past.at(-1) ?? this.rows)];
  }

  undo() {
    this.moveInHistory(this.past, this.future);
  }

  redo() {
    this.moveInHistory(this.future, this.past);
  }

  private moveInHistory(from: string[][][], to: string[][][]) {
    const [before, text] = [this.rows, this.text];
    // Steps that changed nothing, such as opening a cell and leaving it, are passed over.
    while (this.text === text && from.length > 0) this.rows = from.pop() ?? this.rows;
    if (this.text !== text) to.push(before);
  }

  set(row: number, column: number, value: string) {
    if (value === this.cell(row, column)) return;
    while (this.rows.length <= row) this.insertRow(this.rows.length);
    const cells = [...(this.rows[row] ?? [])];
    while (cells.length < column) cells.push("");
    cells[column] = value.includes(this.separator) || /["\n]/.test(value) ? quote(value) : value;
    this.rows[row] = cells;
  }

  insertRow(row: number) {
    this.rows.splice(row, 0, Array<string>(this.rows[this.header]?.length ?? 1).fill(""));
  }

  deleteRow(row: number) {
    this.rows.splice(row, 1);
  }

  insertColumn(column: number) {
    this.rows = this.rows.map((row, i) => (i >= this.header && row.length >= column && row.join("") ? row.toSpliced(column, 0, "") : row));
  }

  deleteColumn(column: number) {
    this.rows = this.rows.map((row, i) => (i >= this.header ? row.toSpliced(column, 1) : row));
  }
}
