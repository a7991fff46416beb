import assert from "node:assert/strict";
import { mainPathTest, pageTest } from "./harness";

mainPathTest("text has colours, hover, completion, and errors in place", async ({ page, see, replace }) => {
  // The file has an emoji and Chinese text above these places, so confusing bytes with UTF-16 offsets would fail here.
  await see(".token-keyword", /^ruleset$/);
  await see(".token-string", /^"blocked"$/);
  await page.locator(".token-property", { hasText: "Country" }).first().hover();
  await see(".hover", "string");

  await replace('"blocked": when o.Country', '"😀": when o.Contry');
  await see(".cm-lintRange-error", /^Contry$/);
  await see(".problem-list", "did you mean Country?");
  await page.locator(".cm-lintRange-error").first().hover();
  await page.getByRole("button", { name: "Write Country" }).click();
  await see(".problem-list", "No problems");

  await replace("total > 500", "o");
  await page.keyboard.type(".Gi");
  await see(".cm-tooltip-autocomplete [aria-selected]", "Gift");
  await page.waitForTimeout(200); // CodeMirror ignores keys for a moment after the list of completions opens.
  await page.keyboard.press("Enter");
  await see(".cm-line", "when o.Gift then Review");
});

pageTest("the page works by keyboard, and in a narrow window", async ({ page, see, view }) => {
  await page.setViewportSize({ width: 380, height: 700 });
  for (const key of ["Tab", "ArrowRight"]) await page.keyboard.press(key);
  await see("[role=tab][aria-selected=true]:focus", "Try");
  for (const name of ["Edit", "Try", "Compare", "Regexes", "Flows"]) {
    await view(name);
    const overflows = await page.evaluate(() => [...document.querySelectorAll("html, .view")].some((e) => e.scrollWidth > e.clientWidth));
    assert.ok(!overflows, `${name} is wider than the window`);
  }
  await page.locator("[data-state=bill]").press("Enter");
  await see(".cm-focused .cm-line", "state bill");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(".cm-content:focus").count(), 0);
});
