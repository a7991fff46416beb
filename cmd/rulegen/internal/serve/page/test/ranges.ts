// Tests of the grid's selection, clipboard, search and column widths.
import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { type Session, mainPathTest } from "./harness";

async function press({ page }: Session, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

async function centreOf(target: Locator) {
  const box = await target.boundingBox();
  assert.ok(box);
  return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)] as const;
}

async function drag({ page: { mouse } }: Session, from: readonly [number, number], to: readonly [number, number]) {
  await mouse.move(...from);
  await mouse.down();
  await mouse.move(...to, { steps: 2 });
  await mouse.up();
}

mainPathTest("a grid copies, cuts, pastes, clears and deletes ranges, and undoes each in one step", async (session) => {
  const { page, open, see, cell, click, read, save } = session;
  const selected = (name: string) => see(".cell-status b", new RegExp(`^${name}$`));
  const textOf = async (row: number) => (await page.locator(`[data-cell^="${row - 1}:"]`).allTextContents()).join("|");
  const before = read("fees.csv");
  await open("fees.csv");

  await drag(session, await centreOf(cell(5, 3)), await centreOf(cell(4, 2)));
  await selected("B4:C5");
  assert.equal(await page.locator("[data-cell][aria-selected]").count(), 4);
  await press(session, "Delete");
  assert.equal(await textOf(5), "heavy|||6,90||");
  await press(session, "Control+End", "Control+z");
  await selected("B4:C5");
  assert.equal(await textOf(5), "heavy|DE|> 500|6,90||");

  // One value fills a range.
  await cell(6, 4).click();
  await press(session, "Control+c", "ArrowUp", "Shift+ArrowUp", "Control+v");
  await selected("D4:D5");
  assert.deepEqual([await cell(4, 4).textContent(), await cell(5, 4).textContent()], ["14,90", "14,90"]);
  await press(session, "Control+z", "Control+a");
  await selected("A3:E6");
  await page.locator('[data-column="1"]').click();
  await page.locator('[data-column="2"]').click({ modifiers: ["Shift"] });
  await selected("B3:C6");
  await click("Delete column");
  assert.equal(await textOf(3), "label|then|note|");
  await click("Undo");

  // Move two rows to the end.
  await page.locator('[data-row="3"]').click();
  await page.locator('[data-row="4"]').click({ modifiers: ["Shift"] });
  await selected("A4:E5");
  await press(session, "Control+x");
  assert.equal(await textOf(4), "|||||");
  await click("Delete row");
  await press(session, "ArrowDown", "Shift+Space", "Control+v");
  await selected("A5:E6");
  await click("Undo");
  await click("Redo");
  await save();
  assert.equal(read("fees.csv"), `${before.replace(/light.*\n.*\n/, "")}light;DE;<= 500;4,90;"as agreed; see ""terms"""\nheavy;DE;> 500;6,90;\n`);

  // A workbook can be copied from, and not changed.
  await open("rates.xlsx");
  await cell(2, 1).click();
  await press(session, "Shift+ArrowRight", "Control+x", "Delete");
  assert.equal(await textOf(2), "1|1.5");
  await open("fees.csv");
  await cell(6, 3).click();
  await press(session, "Control+v");
  assert.equal(await textOf(6), "heavy|DE|1|1.5||");
});

mainPathTest("a grid finds text, and its columns fit their text and can be widened", async (session) => {
  const { page, open, see, cell, write, read, typeInCell } = session;
  /** Measures a cell in the same step that finds it, since a redraw replaces its element. */
  const measure = async (row: number, column: number) => {
    await cell(row, column).waitFor();
    return page.evaluate((key) => {
      const element = document.querySelector(`[data-cell="${key}"]`)!;
      const { width, bottom } = element.getBoundingClientRect();
      return { width, inSight: bottom <= innerHeight, cutOff: element.scrollWidth > element.clientWidth };
    }, `${row - 1}:${column - 1}`);
  };
  const widthOf = async (column: number) => (await measure(3, column)).width;
  write("fees.csv", `${read("fees.csv")}${";;;;a remark\n".repeat(200)};;;;WWW MMM 订单 WWW MMM WWW MMM WWW\n`);
  await open("fees.csv");
  await see('[data-cell="6:4"]', "a remark");
  await cell(4, 1).click();
  await press(session, "Control+f");
  await page.keyboard.type("de");
  await see(".find", "1 of 3");
  assert.equal(await page.locator(".found").count(), 3);
  await press(session, "Enter");
  await see('#active-cell[data-cell="4:1"]');
  await press(session, "Shift+Enter", "Shift+Enter");
  await see(".find", "3 of 3");
  await press(session, "Escape", "Delete");
  await see(".find", "2 found");
  await press(session, "Control+z", "Control+f");
  await page.keyboard.type("www");
  await see(".cell-status", "E207");
  const last = await measure(207, 5);
  assert.ok(last.inSight && !last.cutOff);
  await page.keyboard.type("?");
  await see(".find", "Not found");

  await press(session, "Escape", "Control+Home");
  await typeInCell(4, 1, "A MUCH LONGER LABEL");
  assert.ok(!(await measure(4, 1)).cutOff);
  const [fitted, handle] = [await widthOf(1), page.locator('[data-handle="0"]')];
  const [x, y] = await centreOf(handle);
  await drag(session, [x, y], [x + 100, y]);
  assert.equal(await widthOf(1), fitted + 100);
  await press(session, "Alt+Shift+ArrowRight");
  await page.reload();
  assert.equal(await widthOf(1), fitted + 124);
  if (page.context().browser()?.browserType().name() === "firefox") return; // Playwright gives Firefox two single clicks for a double one.
  await handle.dblclick();
  assert.equal(await widthOf(1), fitted);
});
