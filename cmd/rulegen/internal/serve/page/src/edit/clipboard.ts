// Cells on the clipboard, as spreadsheet programs write them: tabs between cells, and a line for each row.
//
// Those programs put quotes around a cell only if they must, and then double the quotes inside it.
// Any other quotes belong to the cell. In a decision table they matter: "Bonn, Beuel" is one text,
// and without its quotes it is a list of two.
import { quote, splitRows, unquote } from "./sheet";

/** Returns the text for the clipboard of rows of cells. One cell of one line is left as it is, so that it can be pasted into other text. */
export function toClipboard(block: string[][]) {
  const [only, ...others] = block.flat();
  if (only && others.length === 0 && !/[\t\n]/.test(only)) return only;
  return block.map((cells) => `${cells.map((value) => (/[\t\n"]/.test(value) ? quote(value) : value)).join("\t")}\n`).join("");
}

/** Returns the rows of cells in pasted text. */
export function fromClipboard(pasted: string) {
  const text = pasted.replace(/\r\n?/g, "\n");
  if (!/[\t\n]/.test(text)) return text ? [[text]] : [];
  const valueOf = (written: string) => (/[\t\n"]/.test(unquote(written)) ? unquote(written) : written.trim());
  return splitRows(text, "\t").map((cells) => cells.map(valueOf));
}

interface ClipboardActions {
  /** Returns the text of what is selected. */
  copy(): string;
  clear(): void;
  paste(text: string): void;
}

const actionsOf = new WeakMap<Element, ClipboardActions>();

/** Has copy, cut and paste call `actions` while an element has the focus. */
export function onClipboard(element: Element, actions: ClipboardActions) {
  actionsOf.set(element, actions);
}

// Browsers send these events to where text is selected, which need not be the element that has the focus.
for (const type of ["copy", "cut", "paste"] as const) {
  document.addEventListener(type, (event) => {
    const actions = document.activeElement && actionsOf.get(document.activeElement);
    if (!actions || !event.clipboardData) return;
    event.preventDefault();
    if (type === "paste") return actions.paste(event.clipboardData.getData("text/plain"));
    event.clipboardData.setData("text/plain", actions.copy());
    if (type === "cut") actions.clear();
  });
}
