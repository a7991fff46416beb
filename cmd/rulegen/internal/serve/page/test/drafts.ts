// The ways in which a user could lose work, each tried in the browser.
import assert from "node:assert/strict";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { Session, pageTest, serve } from "./harness";

const conflict = "was changed on disk while you edited it";

for (const key of ["Control+z", "Escape"]) {
  pageTest(`drafts: ${key} in a cell, after a change on disk, shows that change and keeps it`, async ({ page, read, write, open, see, cell, typeInCell, save }) => {
    const theirs = read("fees.csv").replace("14,90", "15,90");
    await open("fees.csv");
    await cell(4, 4).click();
    await page.keyboard.type(key === "Escape" ? "5" : "5\n");
    write("fees.csv", theirs);
    await see(".notice", conflict);
    await page.keyboard.press(key);
    await see('[data-cell="5:3"]', "15,90");
    await see("[role=grid]:focus");
    await typeInCell(5, 4, "7");
    await save();
    assert.equal(read("fees.csv"), theirs.replace("6,90", "7"));
  });
}

pageTest("drafts: Backspace in the rules, after a change on disk, shows that change and keeps it", async ({ page, read, write, see, replace, save }) => {
  const theirs = read("shop.rules").replace('"IR"', '"CU"');
  await replace("> 500", "> 5000");
  write("shop.rules", theirs);
  await see(".notice", conflict);
  await page.keyboard.press("Backspace");
  await see(".cm-focused .cm-line", '"CU"');
  await page.keyboard.type("1");
  await save();
  assert.equal(read("shop.rules"), theirs.replace("> 500", "> 5001"));
});

pageTest("drafts: a save with a second window open leaves nothing unsaved in either", async ({ page, dir, address, read, open, see, typeInCell, click }) => {
  const before = read("fees.csv");
  const second = new Session(await page.context().newPage(), dir, address);
  await second.page.goto(address);
  await second.open("fees.csv");
  await open("fees.csv");
  await typeInCell(4, 4, "5");
  await second.see(".save-status", "1 file not saved");
  // The reply is held back until the second window has seen the saved file, as it does while the Go is generated.
  await page.route("**/api/save", async (route) => {
    const response = await route.fetch();
    await second.page.locator(".mark.unsaved").waitFor({ state: "detached" });
    await route.fulfill({ response });
  });
  await click("Save");
  await see(".save-status", "Saved, and");
  for (const window of [{ page, see }, second]) {
    await window.see('[data-cell="3:3"]', /^5$/);
    assert.ok(await window.page.getByRole("button", { name: "Save" }).isDisabled());
  }
  await second.typeInCell(5, 4, "7");
  await second.save();
  assert.equal(read("fees.csv"), before.replace("4,90", "5").replace("6,90", "7"));
});

pageTest("drafts: discarding asks first, and can be undone", async (session) => {
  const { read, write, see, replace, click } = session;
  await replace("> 500", "> 777");
  write("shop.rules", read("shop.rules").replace("> 500", "> 600"));
  session.confirms = false;
  await click("Discard mine");
  await see(".cm-line", "> 777");
  session.confirms = true;
  await click("Discard mine");
  await see(".cm-line", "> 600");
  await click("Bring them back");
  await see(".cm-line", "> 777");
  await see(".notice", conflict);
});

pageTest("drafts: a file that has gone stops the whole save, and downloads as it was written", async ({ page, dir, read, write, open, see, replace, typeInCell, click }) => {
  const [fees, rules] = [`\uFEFF${read("fees.csv").replaceAll("\n", "\r\n").replace("as agreed", "as\nagreed")}`, read("shop.rules")];
  write("fees.csv", fees);
  await replace("> 500", "> 777");
  await open("fees.csv");
  await typeInCell(5, 4, "7");
  rmSync(`${dir}/fees.csv`);
  await see(".notice", "This file is gone");
  await page.reload();
  await click("Save");
  await see("[role=alert]", "fees.csv is gone, or no rules use it any more, so nothing was saved");
  assert.equal(read("shop.rules"), rules);
  const [download] = await Promise.all([page.waitForEvent("download"), click("Download mine")]);
  assert.equal(readFileSync(await download.path(), "utf8"), fees.replace("6,90", "7"));
});

pageTest("drafts: two names for one file cannot overwrite each other", async ({ dir, read, write, open, see, typeInCell, click }) => {
  const before = read("fees.csv");
  symlinkSync("fees.csv", `${dir}/same.csv`);
  write("same.rules", 'ruleset Same(country string, grams int) unique decimal {\n    table "same.csv"\n}\n');
  for (const [path, row] of [["fees.csv", 4], ["same.csv", 5]] as const) {
    await open(path);
    await typeInCell(row, 4, "1");
  }
  await click("Save");
  await see("[role=alert]", "are the same file");
  assert.equal(read("fees.csv"), before);
});

pageTest("drafts: a new row is not merged into a table with other columns", async ({ read, write, open, see, typeInCell, click }) => {
  await open("fees.csv");
  await typeInCell(4, 4, "5");
  write("fees.csv", read("fees.csv").replace("label;country;grams", "label;grams;country"));
  await click("Keep both changes");
  await see("[role=alert]", "have different columns");
});

/** Edits the rules, and checks that the page warns of the edit being kept nowhere, and asks before it closes. */
async function asksBeforeClosing({ page, replace, see }: Session) {
  await replace("> 500", "> 777");
  await see(".save-status", "kept only in this window");
  assert.ok(await page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true }))));
}

pageTest("drafts: with its storage full, the page asks before it closes", async (session) => {
  await session.page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // A smaller size may still fit.
      }
    }
  });
  await asksBeforeClosing(session);
  await session.save();
  assert.match(session.read("shop.rules"), /> 777/);
});

pageTest("drafts: on a port that the next start will not have, the page asks before it closes", async ({ page, dir }) => {
  const second = await serve(dir); // The test's first server has the module's usual port.
  try {
    const session = new Session(await page.context().newPage(), dir, second.address);
    await session.page.goto(second.address);
    await asksBeforeClosing(session);
  } finally {
    await second.stop();
  }
});
