// Finds a line or a cell again in another version of its file.
import type { Position } from "./selection";
import type { Sheet } from "./sheet";

/**
 * Returns the index in `after` of the item at an index of `before`, or undefined if that item has changed or gone, or is one of
 * several equal ones that may have moved. The index just past the last item leads to the same place in `after`.
 */
export function followItem(before: string[], after: string[], index: number) {
  const item = before[index];
  if (item === undefined) return after.length;
  const shift = after.length - before.length;
  if (before.every((other, i) => i > index || other === after[i])) return index;
  if (before.every((other, i) => i < index || other === after[i + shift])) return index + shift;
  const isOnceIn = (items: string[]) => items.filter((other) => other === item).length === 1;
  return isOnceIn(before) && isOnceIn(after) ? after.indexOf(item) : undefined;
}

/** Returns where a cell is in another version of its sheet. A column is known by its heading, and a row by its cells in the columns of both versions. */
export function followCell(before: Sheet, after: Sheet, cell: Position): Position | undefined {
  const headingsOf = (sheet: Sheet) => Array.from({ length: sheet.width }, (_, column) => sheet.cell(sheet.header, column));
  const [oldHeadings, newHeadings] = [headingsOf(before), headingsOf(after)];
  const moves = oldHeadings.flatMap((_, from) => {
    const to = followItem(oldHeadings, newHeadings, from);
    return to === undefined ? [] : [{ from, to }];
  });
  const rowsOf = (sheet: Sheet, side: "from" | "to") => sheet.rows.map((_, row) => JSON.stringify(moves.map((move) => sheet.cell(row, move[side])))).slice(sheet.header);
  const row = followItem(rowsOf(before, "from"), rowsOf(after, "to"), cell.row - before.header);
  const column = followItem(oldHeadings, newHeadings, cell.column);
  return row === undefined || column === undefined ? undefined : { row: after.header + row, column };
}
