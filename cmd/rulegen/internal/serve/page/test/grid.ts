import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { pageTest } from "./harness";

pageTest("a grid marks errors, gaps and overlaps in their cells", async ({ page, open, see, typeInCell }) => {
  await open("fees.csv");
  await see('[data-cell="3:4"]', 'as agreed; see "terms"');
  await typeInCell(5, 3, "> > 5");
  await see('[data-cell="4:2"].error');
  await typeInCell(5, 3, "> 400");
  await see('[data-cell="3:2"].overlap');
  await see('[data-cell="4:2"].overlap');
  await typeInCell(5, 3, "> 600");
  await see('[data-cell="4:2"].gap');
  await see(".problem-list", "grams");
  for (let i = 0; i < 3; i++) await page.keyboard.press("Control+z");
  await see(".problem-list", "No problems");
  assert.ok(await page.getByRole("button", { name: "Save" }).isDisabled());
});

pageTest("a grid takes rows, columns and pasted cells", async ({ page, open, see, cell, click, read }) => {
  const before = read("fees.csv");
  await open("fees.csv");
  await cell(5, 1).dblclick();
  await page.keyboard.type("dropped");
  await page.keyboard.press("Escape");
  await click("Delete row");
  await cell(4, 1).click();
  await click("Add row");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText('a;b\tDE\t> 500\t7\t"two\nlines"\r\n'));
  await page.keyboard.press("Control+v");
  await page.keyboard.press("Escape"); // The pasted cells are selected, and a new column would come after them all.
  await click("Add column");
  await see('[data-cell="2:2"]', "country");
  await click("Delete column");
  await click("Save");
  await see(".save-status", "Saved, and");
  assert.equal(read("fees.csv"), before.replace('heavy;"DE";> 500;6,90', '"a;b";DE;> 500;7;"two\nlines"'));
});

pageTest("a workbook is shown, and reloaded when it is saved", async ({ dir, open, see, typeInCell }) => {
  await open("rates.xlsx");
  await typeInCell(2, 2, "9");
  await see('[data-cell="1:1"]', /^1.5$/);
  copyFileSync(`${dir}/later.xlsx`, `${dir}/rates.xlsx`);
  await see('[data-cell="1:1"]', /^2.75$/);
});

pageTest("a grid deletes the row whose number was clicked", async ({ page, open, click, read, save }) => {
  const before = read("fees.csv");
  await open("fees.csv");
  await page.getByRole("rowheader", { name: "6" }).click();
  await click("Delete row");
  await save();
  assert.equal(read("fees.csv"), before.replace(/abroad.*\n/, ""));
});

pageTest("a grid keeps the quotes of pasted cells, and copies a cell of two lines as one", async ({ page, open, see, cell }) => {
  await open("fees.csv");
  await cell(4, 1).click();
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText('"two\nlines"\t"Bonn, Beuel"\t""\t"""a"", ""b"""\r\n'));
  await page.keyboard.press("Control+v");
  await see('[data-cell="3:1"]', /^\x22Bonn, Beuel\x22$/);
  await see('[data-cell="3:2"]', /^\x22{2}$/);
  await see('[data-cell="3:3"]', /^\x22a\x22, \x22b\x22$/);
  for (const key of ["Control+c", "ArrowDown", "Control+v"]) await page.keyboard.press(key);
  await see('[data-cell="4:0"]', /^two\slines$/);
  await see('[data-cell="5:0"]', "abroad");
});

pageTest("a grid leaves a typed cell by the arrow keys", async ({ page, open, see, cell }) => {
  await open("fees.csv");
  await cell(4, 4).click();
  for (const key of ["5", "ArrowDown", "7", "ArrowRight", "x", "ArrowUp", "ArrowLeft", "F2", "ArrowLeft", "1", "ArrowDown"]) await page.keyboard.press(key);
  await see('[data-cell="3:3"]', /^15$/);
  await see('[data-cell="4:3"][aria-selected]', /^7$/);
  await see('[data-cell="4:4"]', /^x$/);
});

pageTest("a grid grows when typing goes past its last row or column", async ({ page, open, see, cell, read, save }) => {
  const before = read("fees.csv");
  await open("fees.csv");
  await cell(6, 5).click();
  for (const key of ["a", "Enter", "b", "Tab", "c", "Tab"]) await page.keyboard.press(key);
  await see('[data-cell="6:5"]', /^c$/);
  // An edit that is cancelled, or changes nothing, adds no row and takes no step to undo.
  for (const key of ["ArrowDown", "d", "Escape", "F2", "Escape", "F2", "Enter", "Control+z"]) await page.keyboard.press(key);
  await save();
  assert.equal(read("fees.csv"), before.replace(/<img.*/, "a\n;;;;b"));
});

pageTest("a grid keeps its selection when a tried case is shown again", async ({ open, see, view, field, click, typeInCell, save }) => {
  await open("fees.csv");
  await view("Try");
  await field("country").fill("DE");
  await field("grams").fill("1");
  await click("Try this case");
  await see('.tried-fired [data-cell="3:0"][aria-selected]');
  await typeInCell(5, 4, "7");
  await save();
  await see('.tried-fired [data-cell="3:0"]');
  await see('[data-cell="5:3"][aria-selected]');
});

pageTest("a grid types no letter of a browser's shortcut", async ({ page, open, see, cell }) => {
  await open("fees.csv");
  await cell(4, 1).click();
  for (const key of ["Alt+d", "ArrowDown", "Alt+@", "Enter"]) await page.keyboard.press(key);
  await see('[data-cell="4:0"]', /^@$/);
  assert.equal(await cell(4, 1).innerText(), "light");
});
