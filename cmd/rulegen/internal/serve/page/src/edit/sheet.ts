// The cells of a table. Those of a CSV file are kept as they were written, quotes and spaces too,
// so that its text changes only where a cell was edited.
import type { SheetView } from "../protocol";

const quoted = /^\s*"([^"]*(?:""[^"]*)*)"$/;
const maxUndo = 200;

export function splitRows(text: string, separator: string) {
  const field = new RegExp(`([^\\S\\n${separator}]*"[^"]*(?:""[^"]*)*"|[^${separator}\\n]*)(${separator}|\\n|$)`, "gy");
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

export function unquote(written: string) {
  return quoted.exec(written)?.[1]?.replaceAll('""', '"') ?? written.trim();
}

/** Rows and columns count from 0. */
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

  /** Starts a change that can be undone. Rows are replaced and never changed, so versions share them. */
  begin() {
    this.past = [...this.past.slice(-maxUndo), this.rows];
    this.future = [];
    this.rows = [...this.rows];
  }

  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  private travel(from: string[][][], to: string[][][]) {
    const rows = from.pop();
    if (!rows) return;
    to.push(this.rows);
    this.rows = rows;
  }

  set(row: number, column: number, value: string) {
    if (value === this.cell(row, column)) return;
    while (this.rows.length <= row) this.insertRow(this.rows.length);
    const cells = [...(this.rows[row] ?? [])];
    while (cells.length < column) cells.push("");
    cells[column] = value.includes(this.separator) || /["\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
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
