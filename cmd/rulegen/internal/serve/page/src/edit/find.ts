// The search box above a grid. It finds the cells that contain a text, in any letter case.
import { button, h } from "../dom";
import type { Cells } from "./cells";
import type { Position } from "./selection";

const order = (a: Position, b: Position) => a.row - b.row || a.column - b.column;

export class Finder {
  readonly element: HTMLElement;
  private input = h("input", { type: "search", placeholder: "Find", "aria-label": "Find in the table", title: "Find (Ctrl+F)" });
  private tally = h("span", { class: "quiet", role: "status" });
  /** The cells that were found, row by row. */
  private found: Position[] = [];

  /** `show` selects a cell and scrolls to it, and leaves the focus where it is. */
  constructor(private cells: Cells, private show: (cell: Position) => void) {
    const arrows = [button("↑", () => this.step(-1), { "aria-label": "Previous match" }), button("↓", () => this.step(1), { "aria-label": "Next match" })];
    this.element = h("div", { class: "find", role: "search" }, this.tally, this.input, arrows);
    this.input.oninput = () => {
      this.search();
      cells.redraw();
      this.step(0);
    };
    this.input.onkeydown = (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter") this.step(event.shiftKey ? -1 : 1);
      else if (event.key === "Escape") cells.element.focus({ preventScroll: true });
      else return;
      event.preventDefault();
    };
  }

  focus() {
    this.input.focus();
    this.input.select();
  }

  /** Searches the table as it is now. */
  search() {
    const { cells } = this;
    const { sheet } = cells;
    const wanted = this.input.value.toLowerCase();
    cells.isFound = (text) => wanted !== "" && text.toLowerCase().includes(wanted);
    this.found = [];
    for (let row = sheet.header; wanted && row < sheet.rows.length; row++) {
      sheet.rows[row]?.forEach((_, column) => cells.isFound(sheet.cell(row, column)) && this.found.push({ row, column }));
    }
    this.count();
  }

  /** Says how many cells were found, and which of them is the active cell. */
  count() {
    const index = this.found.findIndex((cell) => order(cell, this.cells.selection.active) === 0);
    const total = this.found.length.toLocaleString("en");
    const words = index >= 0 ? `${(index + 1).toLocaleString("en")} of ${total}` : this.found.length > 0 ? `${total} found` : "Not found";
    const text = this.input.value && words;
    if (this.tally.textContent !== text) this.tally.textContent = text;
  }

  /** Goes to the match before the active cell (-1), after it (1), or at or after it (0). It wraps around at the ends of the table. */
  private step(direction: -1 | 0 | 1) {
    const { found, cells: { selection: { active } } } = this;
    const next = direction < 0 ? found.findLast((cell) => order(cell, active) < 0) ?? found.at(-1) : found.find((cell) => order(cell, active) >= direction) ?? found[0];
    if (next) this.show(next);
  }
}
