// Tests of two-way tables, data sheets, and files whose layout is not the plainest.
import assert from "node:assert/strict";
import { pageTest } from "./harness";

pageTest("sheets: a two-way table is edited, marks its problems, and shows the cell that decided", async ({ page, see, click, field, view, typeInCell, cell, save, read }) => {
  await click("+ New file");
  await page.getByRole("radio", { name: /^Two-way/ }).check();
  await field("Name").fill("zones");
  await click("Create");
  await see('[role=columnheader][data-cell="0:0"]', "grams \\ country");
  const marked = () => page.locator("[data-cell][aria-invalid]").evaluateAll((cells) => cells.map((cell) => cell.getAttribute("data-cell")).sort());
  const problems = [
    { row: 3, column: 3, text: "1-5", kind: "error", cells: ["2:2"] },
    { row: 1, column: 3, text: "not DE", kind: "error", cells: ["0:2"] },
    { row: 3, column: 1, text: "> > 5", kind: "error", cells: ["2:0"] },
    { row: 1, column: 3, text: "-", kind: "overlap", cells: ["1:1", "1:2", "2:1", "2:2"] },
    { row: 3, column: 3, text: "-", kind: "gap", cells: ["2:2"] },
  ];
  for (const { row, column, text, kind, cells } of problems) {
    await typeInCell(row, column, text);
    await see(`[data-cell].${kind}`);
    assert.deepEqual(await marked(), cells, text);
    await page.keyboard.press("Control+z");
    await see(".problem-list", "No problems");
  }
  await typeInCell(3, 3, "15.50");
  await view("Try");
  await field("country").fill("FR");
  await field("grams").fill("900");
  await click("Try this case");
  await see("output", "15.5");
  await see('#active-cell.held[data-cell="2:2"]');
  await field("country").fill("DE");
  await see('#active-cell.held[data-cell="2:1"]');
  assert.equal(await page.locator(".held").count(), 1);
  await cell(1, 1).click();
  await page.locator(".steps li", { hasText: "C2" }).getByRole("button").click();
  await see(".cell-status", "C2");
  await save();
  assert.match(read("zones.csv"), /^> 500,6.90,15.50$/m);
});

pageTest("sheets: a data sheet is edited below its title, and marks its problems", async ({ page, see, click, field, view, typeInCell, save, read, write }) => {
  await click("+ New file");
  await page.getByRole("radio", { name: /^Data sheet/ }).check();
  await field("Name").fill("tax");
  await click("Create");
  await see('[role=columnheader][data-cell="0:1"]', "rate");
  write("tax.csv", "Rates, as of May\n\ncountry;rate\nDE;0,19\nAT;0,20\n");
  await see('[role=columnheader][data-cell="2:1"]', "rate");
  await typeInCell(5, 2, "much");
  await see('[data-cell="4:1"].error');
  await typeInCell(5, 2, "0,21");
  await view("Try");
  await field("Rule").selectOption("Tax");
  await field("country").fill("AT");
  await click("Try this case");
  await see("output", "0.21");
  await save();
  assert.equal(read("tax.csv"), "Rates, as of May\n\ncountry;rate\nDE;0,19\nAT;0,21\n");

  await typeInCell(6, 1, "FR");
  write("tax.csv", "Rates, as of May\n\nrate;country\n0,19;DE\n0,21;AT\n");
  await click("Keep both changes");
  await see("[role=alert]", "different columns");
});

pageTest("sheets: the text of a table marks the right cell below a cell of two lines", async ({ page, see, open, click, write, replace, view, field }) => {
  write("fees.csv", 'label;country;grams;then;note\nlight;DE;<= 500;4,90;"one\ntwo\nthree"\nheavy;DE;> > 500;6,90\nabroad;not(DE);;14,90\n');
  await open("fees.csv");
  await click("Text");
  await see(".cm-lintRange-error", /^> > 500$/);
  await page.locator(".problem-list").getByRole("button").first().click();
  await see(".cm-activeLineGutter", /^5$/);
  await replace("> > 500", "> 500");
  await view("Try");
  await field("country").fill("FR");
  await field("grams").fill("1");
  await click("Try this case");
  await see(".cm-line.tried-fired", "abroad");
});

pageTest("sheets: a grid follows the separator and the title of the text that it shows", async ({ page, see, open, click, write, read, replace, typeInCell }) => {
  const table = (title: string, separator: string) => `${title}label|country|grams|then\nlight|DE|<= 500|4\nheavy|DE|> 500|6\nabroad|not(DE)|-|14\n`.replaceAll("|", separator);
  const headerIsRow = (row: number) => see(`[role=columnheader][data-cell="${row - 1}:1"]`, /^country$/);
  await open("fees.csv");
  write("fees.csv", table("", ","));
  await headerIsRow(1);

  write("fees.csv", table("", ",").replace("then", "than"));
  await see(".cm-line", "than");
  await click("Grid");
  await see(".bar", "A grid needs a header row");
  await replace("than", "then");
  await click("Grid");
  await headerIsRow(1);
  await click("Discard changes");
  await see(".cm-line", "than");
  write("fees.csv", table("", ","));
  await headerIsRow(1);

  // While there is a draft, the grid shows the draft. Each way out of the draft must then show the disk's layout.
  await typeInCell(2, 4, "5");
  write("fees.csv", table("Fees\n", ";"));
  await see(".notice", "changed on disk");
  await headerIsRow(1);
  await page.keyboard.press("Control+z");
  await headerIsRow(2);

  await typeInCell(3, 4, "5");
  write("fees.csv", table("", "\t"));
  await click("Discard mine");
  await headerIsRow(1);
  await click("Bring them back");
  await headerIsRow(2);
  await click("Discard mine");
  await headerIsRow(1);

  await typeInCell(4, 4, "15");
  write("fees.csv", table("Fees\n\n", "\t"));
  await click("Keep both changes");
  await headerIsRow(3);
  await click("Save");
  await see(".save-status", /^Saved/);
  assert.equal(read("fees.csv"), table("Fees\n\n", "\t").replace("14", "15"));

  // An edit that begins while the disk's new version is on its way still belongs to the old layout.
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/api/read", (route) => released.then(() => route.continue()));
  const asked = page.waitForRequest("**/api/read");
  write("fees.csv", table("", ","));
  await asked;
  await typeInCell(4, 4, "3");
  release();
  await see(".notice", "changed on disk");
  await headerIsRow(3);
});

pageTest("sheets: with tabs, quotes after a space belong to the cell, as they do for the checker", async ({ see, open, write, cell }) => {
  write("fees.csv", 'country\tgrams\tthen\n "Bonn, Beuel"\t-\t4\n"DE"\t-\t5\n');
  await open("fees.csv");
  await see('[data-cell="1:0"]', "Bonn");
  assert.deepEqual([await cell(2, 1).innerText(), await cell(3, 1).innerText()], ['"Bonn, Beuel"', "DE"]);
});
