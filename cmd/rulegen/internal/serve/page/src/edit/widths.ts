// The widths of a grid's columns, in pixels. A column fits its text, unless the user has given it a width.
import { recall, remember } from "../storage";
import { columnName } from "./selection";
import type { Sheet } from "./sheet";

/** `padding` is that of a cell in grid.css, with its border and a little to spare. */
const [narrowest, usual, widestFitted, padding] = [36, 80, 480, 26];

const canvas = document.createElement("canvas").getContext("2d");

/**
 * Returns a function that gives the width of a text in the page's font. It adds up the widths of the characters, so that
 * the browser measures each only once, however long the table is. In a grid, every digit is as wide as a 0.
 */
function ruler(weight: number) {
  const known = new Map<string, number>();
  const measure = (character: string) => {
    if (!canvas) return 0;
    const { fontSize, fontFamily } = getComputedStyle(document.body);
    canvas.font = `${weight} ${fontSize} ${fontFamily}`;
    const { width } = canvas.measureText(character.replace(/\d/, "0"));
    known.set(character, width);
    return width;
  };
  return (text: string) => [...text].reduce((sum, character) => sum + (known.get(character) ?? measure(character)), 0);
}

const [plainWidth, boldWidth] = [ruler(400), ruler(600)];

export class ColumnWidths {
  /** The width of each cell's text, by row. An edit replaces a row's array, so only edited rows are measured again. */
  private measured = new WeakMap<string[], number[]>();

  /** `path` is the sheet's file. */
  constructor(private sheet: Sheet, private path: string) {}

  /** Returns the width of each of the first `count` columns. */
  all(count: number) {
    const needed = this.needed();
    return Array.from({ length: count }, (_, column) => Number(recall(this.key(column))) || Math.min(widestFitted, Math.max(usual, needed[column] ?? 0)));
  }

  set(column: number, width: number) {
    remember(this.key(column), String(Math.max(narrowest, Math.round(width))));
  }

  /** Makes a column as wide as its longest text, however long that is. */
  fit(column: number) {
    this.set(column, this.needed()[column] ?? usual);
  }

  /** A chosen width is kept under the column's heading, so that it stays with its column when another is added or deleted. */
  private key(column: number) {
    const { sheet } = this;
    return ["width", this.path, sheet.name, sheet.cell(sheet.header, column) || columnName(column)].join("\n");
  }

  /** Returns the width that each column needs to show all its text. */
  private needed() {
    const { sheet, measured } = this;
    const widest: number[] = [];
    sheet.rows.forEach((cells, row) => {
      if (row < sheet.header) return;
      const widths = measured.get(cells) ?? cells.map((_, column) => (row === sheet.header ? boldWidth : plainWidth)(sheet.cell(row, column)));
      measured.set(cells, widths);
      widths.forEach((width, column) => (widest[column] = Math.max(widest[column] ?? 0, Math.ceil(width) + padding)));
    });
    return widest;
  }
}
