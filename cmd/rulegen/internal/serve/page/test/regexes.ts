// The Regexes view.
import assert from "node:assert/strict";
import { pageTest } from "./harness";

const lookaround = `
regex Port = \`(?<![\\d.])\\d{4}(?![\\d.])\`

regexset Amounts {
    "price": \`(?<=\\$)\\d+\`
    "count": \`\\d+(?= items)\`
}
`;

pageTest("regexes: a typed pattern is marked where it is broken, may look around, and runs beside errors", async ({ page, write, view, field, see, click }) => {
  await view("Regexes");
  await field("Regex").selectOption("A pattern of my own");
  await field("Pattern").fill(String.raw`😀(\w+)) (\d+) (x)`);
  await see("[role=alert]", "At character 7: this ) closes nothing");
  await see(".pattern .fault", /^\)$/);
  await click("character 7");
  await page.keyboard.press("Delete");
  await see(".pattern .cm-line", String.raw`😀(\w+) (\d+) (x)`);

  write("broken.rules", "rule Broken() int = nothing\n");
  write("broken.go", "package shop\n\nfunc {\n");
  await see(".files", "broken.rules");
  await page.reload();
  await see(".view", "listed once its errors are fixed");
  await field("Text to search").fill("none\nEUR 订 1234567");
  await field("Pattern").fill(String.raw`(?<=(?P<unit>EUR) .*\d)(?=(?:\d{3})+$)`);
  await see("h3", "2 matches");
  assert.equal(await page.locator(".empty-match").count(), 2);
  assert.equal(await page.locator(".fault").count(), 0);
  await see(".cm-line .group-0", /^EUR$/);
  await see(".about", "a place preceded by");
  await click("Go");
  await see(".about", /^\/\/ TypedPattern /);
});

pageTest("regexes: every pattern of a set is counted, and declared patterns may look around", async ({ page, write, view, open, field, see, click }) => {
  write("look.rules", lookaround);
  await open("look.rules");
  for (const [written, meaning] of [["(?<![", "a place not preceded by"], ["(?= items", "a place followed by"]]) {
    await page.locator(".token-regexp, .token-string", { hasText: written }).hover();
    await see(".hover", meaning);
  }
  await view("Regexes");
  await field("Text to search").fill("1.2345 8080");
  await see(".cm-line .match", /^8080$/);
  await see("h3", /^1 match$/);
  await click("Go");
  await see(".about", /^\/\/ Port /);

  await field("Regex").selectOption("Amounts");
  await field("Text to search").fill(`${`${"$1 ".repeat(10)}\n`.repeat(150)}99 and 42 items`);
  await see("h3", "1,501 matches of 2 patterns (1,001 are marked)");
  await see(".counts button", "price 1,500");
  await see("p", "100 of 1,501 matches are listed");
  await click("Show more");
  await see("p", "200 of 1,501 matches are listed");
  await click("count 1");
  await click("line 151");
  await page.waitForFunction(() => getSelection()?.toString() === "42");
  await click("Explanation");
  await see(".about", "a place followed by");

  await field("Regex").selectOption("Port");
  write("broken.rules", "rule Broken() int = nothing\n");
  await field("Text to search").press("Control+a"); // The method fill would select only the lines that the editor has drawn.
  await page.keyboard.insertText("9090");
  await see(".notice", "as it was before");
  await see(".steps li", "9090");
});
