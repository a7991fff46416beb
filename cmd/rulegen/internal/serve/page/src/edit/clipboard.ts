// Cells on the clipboard, as spreadsheet programs write them: tabs between cells, and a line for each row.
//
// Those programs put quotes around a cell only if they must, and then double the quotes inside it.
// Any other quotes belong to the cell. In a decision table they matter: "Bonn, Beuel" is one text,
// and without its quotes it is a list of two.
import { quote, splitRows, unquote } from "./sheet";

export function toClipboard(value: string) {
  return /[\t\n]/.test(value) ? `${quote(value)}\n` : value;
}

/** Returns the rows of cells in pasted text. */
export function fromClipboard(pasted: string) {
  const text = pasted.replace(/\r\n?/g, "\n");
  if (!/[\t\n]/.test(text)) return text ? [[text]] : [];
  const valueOf = (written: string) => (/[\t\n"]/.test(unquote(written)) ? unquote(written) : written.trim());
  return splitRows(text, "\t").map((cells) => cells.map(valueOf));
}
