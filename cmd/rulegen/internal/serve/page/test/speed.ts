// Times are only reported, since machines differ. The tests assert on what keeps the page fast, such as the number of rows that are
// drawn.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import type { TestContext } from "node:test";
import { type Session, pageTest } from "./harness";

function report(t: TestContext, what: string, times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  t.diagnostic(`${what}: median ${sorted[times.length >> 1]?.toFixed(1)} ms, slowest ${sorted.at(-1)?.toFixed(1)} ms`);
}

/** Runs one case for each value of the labelled box, and returns the milliseconds from each submit until its result is shown. */
function timeCases({ page }: Session, label: string, values: string[]) {
  return page.evaluate(async (given) => {
    const [input, result] = [document.querySelector<HTMLInputElement>(`.try [aria-label=${given.label}]`)!, document.querySelector(".try .outcome")!];
    const times = [];
    for (const value of given.values) {
      input.value = value;
      input.dispatchEvent(new Event("input"));
      const start = performance.now();
      input.form?.requestSubmit();
      await new Promise((done) => new MutationObserver(() => result.hasAttribute("aria-busy") || done(0)).observe(result, { attributes: true }));
      times.push(performance.now() - start);
    }
    return times;
  }, { label, values });
}

pageTest("speed: another case needs no build", async (session, t) => {
  await session.view("Try");
  await timeCases(session, "Country", ["DE"]);
  report(t, "another case", await timeCases(session, "Country", [..."ABCDEFGHIJKLMNOPQRS", "KP"]));
  await session.see("output", "Deny");

  // Each edit includes the time, so that Go's build cache cannot have the result.
  const rules = session.read("shop.rules");
  const command = () => {
    session.write("shop.rules", rules.replace('"IR"', `"${Date.now()}"`));
    const start = performance.now();
    execFileSync(process.env.RULEGEN ?? "", ["run", "-explain", "Screen"], { cwd: session.dir, input: '{"Country": "KP"}' });
    return performance.now() - start;
  };
  await session.replace('"KP"', `"${Date.now()}"`);
  const start = performance.now();
  await session.click("Try this case");
  await session.see("output", "Allow");
  report(t, "a case after an edit", [performance.now() - start]);
  report(t, "rulegen run after an edit", [command()]);
});

pageTest("speed: a table of 5,000 rows draws only what is in sight", async (session, t) => {
  const { page, open, see, view, field } = session;
  await open("large/prices.csv");
  await see(".problem-list", "No problems");
  const timeFrames = (action: "scroll" | "type" | "select") =>
    page.evaluate(async (what) => {
      const [grid, input] = [document.querySelector("[role=grid]")!, document.querySelector<HTMLTextAreaElement>("[role=grid] textarea")!];
      const times = [];
      for (let i = 0, last = await new Promise(requestAnimationFrame); i < 60; i++) {
        if (what === "scroll") grid.scrollTop += 600;
        else if (what === "select") grid.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", shiftKey: true, bubbles: true }));
        else Object.assign(input, { value: String(i) }).dispatchEvent(new Event("input"));
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
      }
      return times;
    }, action);
  report(t, "a frame while scrolling 20 rows in each", await timeFrames("scroll"));
  assert.ok((await page.getByRole("row").count()) < 60);
  await page.getByRole("grid").press("Control+End");
  await see("[aria-selected][role=gridcell]", "5999");
  await page.keyboard.press("Enter");
  report(t, "a frame while typing a key in each", await timeFrames("type"));
  await page.keyboard.press("Enter");

  await page.getByRole("grid").press("Control+Home");
  report(t, "a frame while extending the selection by a page in each", await timeFrames("select"));
  assert.ok((await page.getByRole("row").count()) < 60);
  await field("Find in the table").fill("4998");
  await see(".find", "of 2");

  await view("Try");
  await field("grams").fill("1");
  await timeCases(session, "code", ["1"]);
  report(t, "another case on 5,000 rows", await timeCases(session, "code", [..."123456789", "4999"]));
  await see("output", /^59$/);
  await see("[role=row].tried-fired", "5001");
  await session.click("Show why the other rules did not fire");
  await see(".steps button", "4,959 more rules did not hold");
});
