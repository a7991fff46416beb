// The selection in a grid: a rectangle of cells. Rows and columns count from 0.

export interface Position {
  readonly row: number;
  readonly column: number;
}

/** Returns the numbers from one to another, with both ends, in rising order. */
function span(a: number, b: number) {
  return Array.from({ length: Math.abs(a - b) + 1 }, (_, i) => Math.min(a, b) + i);
}

const between = (n: number, a: number, b: number) => Math.min(a, b) <= n && n <= Math.max(a, b);

/** Returns the letters of a column as in a spreadsheet: 0 is A, and 26 is AA. */
export function columnName(column: number): string {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

/** Returns the name of a cell as in a spreadsheet, such as B2. */
export const cellName = ({ row, column }: Position) => `${columnName(column)}${row + 1}`;

export class Selection {
  /** `active` is the corner that takes what is typed. `end` is the opposite corner, which moves when the selection is extended. */
  constructor(readonly active: Position, readonly end = active) {}

  get rows() {
    return span(this.active.row, this.end.row);
  }

  get columns() {
    return span(this.active.column, this.end.column);
  }

  get topLeft(): Position {
    return { row: Math.min(this.active.row, this.end.row), column: Math.min(this.active.column, this.end.column) };
  }

  get bottomRight(): Position {
    return { row: Math.max(this.active.row, this.end.row), column: Math.max(this.active.column, this.end.column) };
  }

  /** The name of the selection as in a spreadsheet: B2 for one cell, and B2:C5 for several. */
  get name() {
    return [...new Set([this.topLeft, this.bottomRight].map(cellName))].join(":");
  }

  hasRow(row: number) {
    return between(row, this.active.row, this.end.row);
  }

  hasColumn(column: number) {
    return between(column, this.active.column, this.end.column);
  }
}
