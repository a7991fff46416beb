// What the mouse does in a grid: it selects cells, rows and columns, and sets the widths of columns.
import type { Cells } from "./cells";
import { type Position, Selection } from "./selection";

/** Calls `moved` with the pointer's place until its button is released. The calls go on while it rests, so that the grid keeps scrolling. */
function drag(moved: (x: number, y: number) => void) {
  const released = new AbortController();
  const { signal } = released;
  let timer = 0;
  const follow = (event: MouseEvent) => {
    clearTimeout(timer);
    moved(event.clientX, event.clientY);
    timer = window.setTimeout(() => follow(event), 50);
  };
  addEventListener("mousemove", follow, { signal });
  for (const type of ["mouseup", "blur"]) addEventListener(type, () => released.abort(), { signal });
  signal.onabort = () => clearTimeout(timer);
}

/** Handles the mouse in a grid. `select` sets the selection and takes the focus, and `editCell` opens the active cell for typing. */
export function followMouse(cells: Cells, select: (selection: Selection) => void, editCell: () => void) {
  const { element, sheet, widths } = cells;

  function resize(column: number, { clientX, detail }: MouseEvent) {
    const before = cells.columns[column] ?? 0;
    if (detail === 2) {
      widths.fit(column);
      return cells.layOut();
    }
    drag((x) => {
      widths.set(column, before + x - clientX);
      cells.layOut();
    });
  }

  element.onmousedown = (event) => {
    if (event.button !== 0 || !(event.target instanceof HTMLElement) || event.target instanceof HTMLTextAreaElement) return;
    const target = event.target.closest<HTMLElement>("[data-cell], [data-row], [data-column], [data-handle], [data-corner]");
    if (!target) return;
    event.preventDefault();
    const { cell, row, column, handle } = target.dataset;
    if (handle) return resize(Number(handle), event);
    if (!cell && !row && !column) return select(sheet.whole);

    const [clickedRow = 0, clickedColumn = 0] = cell ? cell.split(":").map(Number) : [Number(row ?? 0), Number(column ?? 0)];
    const clicked = { row: clickedRow, column: clickedColumn };
    const start = event.shiftKey ? cells.selection.active : clicked;
    const selectUpTo = (end: Position) => {
      const range = new Selection(start, end);
      select(row ? sheet.wholeRows(range) : column ? sheet.wholeColumns(range) : range);
    };
    selectUpTo(clicked);
    if (cell && event.detail === 2) return editCell();
    drag((x, y) => {
      // The header stays in view, so the pointer can be on it while it is also over a row that has scrolled beneath.
      const inHeader = clicked.row === sheet.header && y < (cells.elementAt(clicked)?.getBoundingClientRect().bottom ?? 0);
      const pointed = cells.positionAt(x, y);
      selectUpTo(inHeader ? { ...pointed, row: sheet.header } : pointed);
      const { active, end } = cells.selection;
      if (!column && !inHeader) cells.scrollTo(row ? { ...end, column: active.column } : end);
    });
  };
}
