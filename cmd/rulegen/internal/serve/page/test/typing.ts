// Tests of where a key goes: after the file has changed under the editor, and on keyboards other than the US one.
import assert from "node:assert/strict";
import { pageTest } from "./harness";

const table = "label;country;grams;then\nlight;DE;<= 500;4,90\nheavy;DE;> 500;6,90\nabroad;not(DE);;14,90\n";

pageTest("typing: the selection and an open cell follow their cell through a change on disk", async ({ page, read, write, open, see, cell, save }) => {
  write("fees.csv", table);
  await open("fees.csv");
  await see('[data-cell="2:3"]', "6,90");
  await cell(3, 4).click();
  for (const key of ["F2", "ArrowLeft", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  const theirs = "note;label;country;grams;then\n;abroad;not(DE);;14,90\n;light;DE;<= 500;4,90\n;heavy;DE;> 500;6,90\n";
  write("fees.csv", theirs);
  await see('[data-cell="0:0"]', "note");
  await page.keyboard.type("1\n");
  await save();
  assert.equal(read("fees.csv"), theirs.replace("6,90", "61,90"));

  await cell(3, 5).click();
  write("fees.csv", table);
  await see('[data-cell="0:0"]', "label");
  await page.keyboard.type("5\n");
  await save();
  assert.equal(read("fees.csv"), table.replace(";4,90", ";5"));
});

pageTest("typing: no key reaches a cell that the user did not choose", async ({ page, write, open, see, cell, field, replace }) => {
  const typesNothing = async () => {
    await page.keyboard.type("9");
    assert.equal(await page.locator("nav .mark.unsaved").count(), 0);
    assert.equal(await page.locator(".scroller textarea").count(), 0);
  };
  write("fees.csv", table);
  await open("fees.csv");
  await see('[data-cell="2:3"]', "6,90");
  await cell(3, 4).click();
  write("fees.csv", table.replace(/heavy.*\n/, ""));
  await see('[data-cell="2:0"]', "abroad");
  await typesNothing();

  await field("Find in the table").fill("l");
  write("fees.csv", table);
  await see('[data-cell="2:0"]', "heavy");
  await typesNothing();

  // A save that fails opens the file that is in conflict.
  await cell(2, 4).click();
  await page.keyboard.type("5\n");
  await open("shop.rules");
  await replace("> 500", "> 777");
  write("fees.csv", table.replace("14,90", "15,90"));
  await page.keyboard.press("Control+s");
  await see(".pane .notice", "changed on disk");
  await page.keyboard.type("9");
  assert.equal(await page.locator(".scroller textarea").count(), 0);
});

pageTest("typing: the caret follows its line through a change on disk", async ({ page, read, write, see, replace, save }) => {
  await replace("> 500", "> 777");
  await save();
  const theirs = `// One\n// Two\n${read("shop.rules")}`;
  await page.locator(".pane .cm-content").focus();
  write("shop.rules", theirs);
  await see(".cm-line", "// Two");
  await page.keyboard.type("1");
  await save();
  assert.equal(read("shop.rules"), theirs.replace("> 777", "> 7771"));
});

pageTest("typing: shortcuts work with a Russian keyboard, and those of a Mac's browser type nothing", async ({ page, read, open, see, cell, typeInCell }) => {
  const before = read("fees.csv");
  const press = (init: KeyboardEventInit) => page.locator(":focus").dispatchEvent("keydown", init);
  await open("fees.csv");
  await cell(4, 1).click();
  await press({ key: "Dead", code: "KeyI", metaKey: true, altKey: true });
  await press({ key: "∆", code: "KeyJ", metaKey: true, altKey: true });
  assert.equal(await cell(4, 1).innerText(), "light");
  await typeInCell(4, 4, "5");
  await typeInCell(5, 4, "7");
  await press({ key: "я", code: "KeyZ", ctrlKey: true });
  await press({ key: "ы", code: "KeyS", ctrlKey: true });
  await see(".save-status", /^Saved/);
  assert.equal(read("fees.csv"), before.replace(";4,90", ";5"));
});
