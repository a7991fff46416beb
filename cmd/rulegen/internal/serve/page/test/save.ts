import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { mainPathTest, pageTest } from "./harness";

mainPathTest("saving changes only what was edited, and generates", async ({ page, dir, read, write, open, see, replace, typeInCell }) => {
  const asExcel = (text: string) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const [fees, rules] = [read("fees.csv"), `\uFEFF${read("shop.rules").replaceAll("\n", "\r\n")}`];
  write("fees.csv", asExcel(fees));
  write("shop.rules", rules);
  mkdirSync(`${dir}/user`);
  write("user/user.rules", 'import "example.com/shop"\nrule Twice(grams int) decimal = 2 * shop.Fee("DE", grams)\n');
  await page.reload();
  await replace("total > 500", "total > 777");
  await open("fees.csv");
  await typeInCell(4, 4, "5,25");

  await page.reload(); // Unsaved work must survive a reload.
  await see('[data-cell="3:3"]', "5,25");
  await see(".save-status", "2 files not saved");
  assert.equal(read("shop.rules"), rules);

  await page.keyboard.press("Control+s");
  await see(".save-status", "Saved, and the Go is generated");
  assert.deepEqual(readFileSync(`${dir}/fees.csv`), asExcel(fees.replace("4,90", "5,25")));
  assert.equal(read("shop.rules"), rules.replace("> 500", "> 777"));
  assert.match(read("shop_rules.go"), /777/);
  assert.ok(existsSync(`${dir}/user/user_rules.go`));
  assert.ok(!existsSync(`${dir}/large/large_rules.go`));
});

pageTest("saving never overwrites a change on disk", async ({ read, write, see, replace, click }) => {
  const theirs = read("shop.rules").replace("Order or bill?", "Which one?");
  await replace("total > 500", "total > 777");
  write("shop.rules", theirs);
  await click("Save");
  await see("[role=alert]", "was changed on disk while you edited it, so nothing was saved");
  assert.equal(read("shop.rules"), theirs);
  await click("Keep both changes");
  await see(".cm-line", "Which one?");
  await click("Save");
  await see(".save-status", "Saved, and");
  assert.equal(read("shop.rules"), theirs.replace("> 500", "> 777"));

  await replace("777", "888");
  write("shop.rules", theirs);
  await click("Keep both changes");
  await see("[role=alert]", "change the same lines");
  await click("Discard mine");
  await see(".cm-line", "total > 500");

  const generated = read("shop_rules.go");
  await replace("total > 500", "totl > 500");
  await click("Save");
  await see(".notice", "the Go was not generated");
  assert.match(read("shop.rules"), /totl/);
  assert.equal(read("shop_rules.go"), generated);
});

pageTest("saving refuses a read-only file, and keeps the edit", async ({ dir, read, open, see, click, typeInCell, save }) => {
  const before = read("fees.csv");
  chmodSync(`${dir}/fees.csv`, 0o444);
  await open("fees.csv");
  await typeInCell(4, 4, "5");
  await click("Save");
  await see("[role=alert]", "fees.csv is read-only, so nothing was saved");
  assert.equal(read("fees.csv"), before);
  chmodSync(`${dir}/fees.csv`, 0o644);
  await save();
  assert.equal(read("fees.csv"), before.replace(";4,90", ";5"));
});
