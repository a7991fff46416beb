// What the page says of the saved rules, and what it keeps when the server is lost.
import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { execSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { Session, pageTest, serve } from "./harness";

pageTest("saved: old Go and broken tests are reported", async ({ page, dir, read, write, view, field, see, click, replace, save }) => {
  await click("Generate the Go");
  await see(".save-status", "The Go is generated. 1 test passed");
  execSync("git init -q && git add . && git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm start", { cwd: dir });
  copyFileSync(`${dir}/later.xlsx`, `${dir}/rates.xlsx`);
  await see(".report", "The Go is out of date");
  assert.equal(await page.locator(".problem-list").innerText(), "The Go is out of date");
  assert.doesNotMatch(read("shop_rules.go"), /2\.75/);
  await click("Generate the Go");
  await see(".problem-list", "No problems");
  assert.match(read("shop_rules.go"), /2\.75/);

  await view("Compare");
  await field("Rule").selectOption("Rate");
  write("past.csv", "zone,colour\n1,red\n2,red\n");
  await page.locator(".drop input").setInputFiles(`${dir}/past.csv`);
  await see("[role=alert]", "ticking “Skip columns that the rules do not know”");
  await page.getByLabel("Skip columns").check();
  await see("output", "1 of 2 cases changes");
  assert.equal(await field("Compare with").inputValue(), "commit");

  await view("Edit");
  await replace('["KP",', '["XX",');
  await save();
  await see(".report [role=alert]", "it fails 1 test:“blocked”");
  await see(".save-status", "1 of 1 test failed");
  await page.reload();
  await see(".problem-list", /1 test failed with the saved rules.*left: +Allow/s);
  await replace('["XX",', '["KP",');
  await save();
  await see(".problem-list", "No problems");
});

pageTest("saved: a lost server is no error in the rules, and input outlasts the window", async ({ page, dir, address, view, field, see, replace }) => {
  await page.route("**/api/*", (route) => route.abort());
  await replace("total > 500", "totl > 500");
  await page.waitForEvent("requestfailed", (request) => request.url().endsWith("/check"));
  await see(".problem-list", /^Not checked, since rulegen does not answer$/);
  assert.equal(await page.locator(".badge.error, .mark.error").count(), 0);
  await page.unrouteAll();
  await see(".problem-list", "1 error");
  await replace("totl", "total");
  await see(".problem-list", "No problems");

  await view("Flows");
  await field("name").fill("Li");
  await view("Regexes");
  await field("Regex").selectOption("A pattern of my own");
  await field("Text to search").fill("some text");
  await field("Pattern").fill("(te");
  // A restart changes the address, so the page opens in a new tab, which has nothing of the old tab's sessionStorage.
  const next = new Session(await page.context().newPage(), dir, address);
  await next.page.goto(`${address}#regexes`);
  await next.see(".pattern", "(te");
  await next.see(".sample", "some text");
  await next.view("Flows");
  assert.equal(await next.field("name").inputValue(), "Li");
});

pageTest("saved: work outlasts a restart, and does not show in another module on the same port", async ({ page, dir }) => {
  const [first, second] = [`${dir}-first`, `${dir}-second`];
  let port = "0";
  const visit = async (module: string, work: (session: Session) => Promise<void>) => {
    const { address, stop } = await serve(module, port);
    port = new URL(address).port;
    const session = new Session(await page.context().newPage(), module, address);
    try {
      await session.page.goto(address);
      await session.see(".problem-list", "No problems");
      await work(session);
    } finally {
      await session.page.close();
      await stop();
    }
  };
  const keptIn = async ({ page, view, field }: Session) => {
    await view("Regexes");
    const texts = [await page.locator(".save-status").innerText(), await field("Text to search").innerText()];
    return [texts[0]?.includes("1 file not saved"), texts[1]?.includes("secret")];
  };
  for (const copy of [first, second]) cpSync(dir, copy, { recursive: true });
  await visit(first, async ({ replace, view, field }) => {
    await replace('["KP",', '["XX",');
    await view("Regexes");
    await field("Text to search").fill("secret");
  });
  await visit(second, async (session) => assert.deepEqual(await keptIn(session), [false, false]));
  await visit(first, async (session) => assert.deepEqual(await keptIn(session), [true, true]));
  for (const copy of [first, second]) rmSync(copy, { recursive: true });
});
