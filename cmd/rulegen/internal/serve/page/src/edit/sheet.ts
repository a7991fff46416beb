// The cells of a table, and their undo history. A CSV file's cells are kept as they were written,
// with their quotes and spaces, so that the file's text changes only where a cell was edited.
import type { SheetView } from "../protocol";
import { Selection } from "./selection";

const quoted = /^"([^"]*(?:""[^"]*)*)"$/;
const maxUndo = 200;

/** Reports whether spaces may stand before a cell's opening quote. With tabs they may not, and the quotes are then part of the value. */
const allowsIndent = (separator: string) => separator !== "\t";

/** Splits CSV text into rows of cells, leaving each cell as it was written. */
export function splitRows(text: string, separator: string) {
  const escaped = `\\u${separator.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const indent = allowsIndent(separator) ? `[^\\S\\n${escaped}]*` : "";
  const field = new RegExp(`(${indent}"[^"]*(?:""[^"]*)*"|[^${escaped}\\n]*)(${escaped}|\\n|$)`, "gy");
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

/**
 * Returns a function that gives the offsets in CSV text of a cell, or of a whole row for column -1. Rows and columns count
 * from 0. A row is not always a line, since a cell may have several.
 */
export function cellRanges(text: string, separator: string) {
  const rows = splitRows(text, separator);
  const lengthOf = (cells: string[]) => cells.reduce((sum, written) => sum + written.length + 1, 0);
  let end = 0;
  const ends = rows.map((cells) => (end += lengthOf(cells)));
  return (row: number, column: number) => {
    const cells = rows[row];
    if (!cells) return { from: text.length, to: text.length };
    const [start, written] = [ends[row - 1] ?? 0, cells[column]];
    if (written === undefined) return { from: start, to: start + lengthOf(cells) - 1 };
    const from = start + lengthOf(cells.slice(0, column));
    return { from, to: from + written.length };
  };
}

export function quote(value: string) {
  return `"${value.replaceAll('"', '""')}"`;
}

/** Returns the value of a CSV cell: the text inside its quotes or, if it has none, the text without surrounding spaces. */
export function unquote(written: string) {
  return quoted.exec(written)?.[1]?.replaceAll('""', '"') ?? written.trim();
}

/** A state in the undo history, with the selection at which the user then made a change. */
interface Snapshot {
  rows: string[][];
  selection: Selection;
}

/** A CSV file, which can be edited, or one sheet of a workbook, which cannot. Rows and columns count from 0. */
export class Sheet {
  readonly name: string;
  readonly header: number;
  readonly editable: boolean;
  rows: string[][];
  private separator: string;
  private lastLineEnd: string;
  private past: Snapshot[] = [];
  private future: Snapshot[] = [];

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

  /** The selection of every cell, from the header down. */
  get whole() {
    return new Selection({ row: this.header, column: 0 }, { row: this.rows.length - 1, column: this.width - 1 });
  }

  /** Widens a selection to the whole of its rows. */
  wholeRows({ active, end }: Selection) {
    return new Selection({ ...active, column: 0 }, { ...end, column: this.width - 1 });
  }

  /** Lengthens a selection to the whole of its columns. */
  wholeColumns({ active, end }: Selection) {
    return new Selection({ ...active, row: this.header }, { ...end, row: this.rows.length - 1 });
  }

  cell(row: number, column: number) {
    const written = this.rows[row]?.[column] ?? "";
    return this.editable ? unquote(allowsIndent(this.separator) ? written.trimStart() : written) : written;
  }

  /** Starts a step of the undo history. An edit replaces a row's array and never modifies it, so the steps can share unchanged rows. */
  begin(selection: Selection) {
    this.past = [...this.past.slice(-maxUndo), { rows: this.rows, selection }];
    this.future = [];
    this.rows = [...this.rows];
  }

  /** Takes back all changes since `begin`, and stays in the same step of the undo history. */
  restartStep() {
    this.rows = [...(this.past.at(-1)?.rows ?? this.rows)];
  }

  /** Takes back the last change, and returns the selection at which it was made, if there was a change. */
  undo() {
    return this.moveInHistory(this.past, this.future);
  }

  redo() {
    return this.moveInHistory(this.future, this.past);
  }

  private moveInHistory(from: Snapshot[], to: Snapshot[]) {
    const { rows, text } = this;
    for (let step = from.pop(); step; step = from.pop()) {
      this.rows = step.rows;
      if (this.text === text) continue; // The step changed nothing, as when a cell was opened and left.
      to.push({ rows, selection: step.selection });
      return step.selection;
    }
    return undefined;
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

  /** Deletes the rows from `first` to `last`, other than the header. */
  deleteRows(first: number, last: number) {
    this.rows = this.rows.filter((_, row) => row <= this.header || row < first || row > last);
  }

  insertColumn(column: number) {
    this.rows = this.rows.map((row, i) => (i >= this.header && row.length >= column && row.join("") ? row.toSpliced(column, 0, "") : row));
  }

  deleteColumns(first: number, last: number) {
    this.rows = this.rows.map((row, i) => (i >= this.header ? row.toSpliced(first, last - first + 1) : row));
  }
}
