// Finds the cells of a sheet that problems are about.
import type { Place, Problem } from "../protocol";
import { type Mark, cellKey } from "./cells";
import type { Sheet } from "./sheet";

/** Returns the mark of each cell or row that has a problem, by its `cellKey`. `inSheet` reports whether a place is in this sheet. */
export function marksOf(problems: Problem[], sheet: Sheet, inSheet: (at: Place) => boolean) {
  const marks = new Map<string, Mark>();
  const headings = Array.from({ length: sheet.width }, (_, column) => sheet.cell(sheet.header, column));
  for (const { at, kind, message, hint, notes, facts } of problems.toReversed()) { // The most severe problem comes first, so it is set last and wins.
    const mark = { kind, message: hint ? `${message}; ${hint}` : message };
    const places = kind === "gap" || kind === "overlap" ? [at, ...notes.map((note) => note.at)] : [at];
    for (const { line, column = 0 } of places.filter(inSheet)) {
      marks.set(cellKey(line - 1, column - 1), mark);
      headings.forEach((heading, tested) => facts.includes(heading) && marks.set(cellKey(line - 1, tested), mark));
    }
  }
  return marks;
}
