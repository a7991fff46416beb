// The Flows view.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import type { Page } from "playwright-core";
import { type Session, pageTest } from "./harness";

const survey = `import "time"

flow Survey(name string, limit int, unread date, unreadToo time.Time) {
    var silences = 0

    anytime { case says "WHAT WAS MY WARRANTY", says "帮助帮助帮助帮助" { again } }

    state main {
        say f"Hello {name}, up to {limit}?"
        listen within 1h after 1ms {
            case says "slow" { time.Sleep(800ms)  say "Sorry"  again }
            case says "WWWWWWWWWWWWWWWW" { call more  goto main }
            case says "MMMMMMMMMMMMMMMM" { goto last }
            case says "OOOOOOOOOOOOOOOO" { call main  goto more }
            case says "bye" { say "Goodbye" }
            silence { silences = silences + 1  again }
        }
    }

    state more { listen { case says "WHERE WAS MY MONEY" { again }  case says "b" { goto last } } }

    state last { say "Done" }
}
`;

async function startSurvey({ write, open, view, field, click }: Session) {
  write("survey.rules", survey);
  await open("survey.rules");
  await view("Flows");
  await field("name").fill("Li");
  await click("Start the chat");
}

async function say({ field }: Session, text: string) {
  await field("Your message").fill(text);
  await field("Your message").press("Enter");
}

/** Returns the pairs of texts in the graph that overlap. */
function collisions(page: Page) {
  return page.evaluate(() => {
    const texts = [...document.querySelectorAll(".graph text")].map((text) => ({ text, box: text.getBoundingClientRect() }));
    const overlap = (a: DOMRect, b: DOMRect) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const pairs = texts.flatMap((a, i) => texts.slice(0, i).filter((b) => a.text.parentNode !== b.text.parentNode && overlap(a.box, b.box)).map((b) => [a, b]));
    return pairs.map((pair) => pair.map(({ text }) => text.textContent));
  });
}

pageTest("flows: a chat is usable in a small window, and is kept as a test", async (session) => {
  const { page, field, see, click, read } = session;
  await page.setViewportSize({ width: 800, height: 600 });
  await startSurvey(session);
  await see(".log [role=alert]", "The flow needs a value for limit");
  assert.deepEqual(await collisions(page), []);
  await field("limit").fill("3");
  await click("Start again");
  await see(".said", "Hello Li, up to 3?");

  await say(session, "  ");
  await page.getByRole("button", { name: "Skip the wait" }).dblclick({ delay: 100 });
  await say(session, "slow");
  await see(".log .busy", "Waiting for the flow");
  await see(".said", "Sorry");
  await see(".variables div", "silences1");
  assert.deepEqual(await page.locator(".heard").allInnerTexts(), ["slow"]);
  await say(session, "bye");
  await see(".remark:focus", "The flow has ended");
  const inSight = await page.locator(".said").last().evaluate((reply) => {
    const { x, y, width, height } = reply.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2) === reply;
  });
  assert.ok(inSight);

  await click("Keep as a test");
  await see(".notice.good", "The chat is now a test, at survey.rules:25");
  await session.save();
  await see(".save-status", "2 tests passed");
  const statements = read("survey.rules").slice(survey.length).trim().split(/\n */);
  assert.deepEqual(statements, [
    'test "Survey, chat 1" {', 'start Survey("Li", 3, date("0001-01-01"), time("0001-01-01T00:00:00Z"))', 'expect said == "Hello Li, up to 3?"', "wait 1h", 'expect said == "Hello Li, up to 3?"',
    "wait 1ms", 'hear "slow"', String.raw`expect said == "Sorry\nHello Li, up to 3?"`, "wait 1ms", 'hear "bye"', 'expect said == "Goodbye"', "expect done", "}",
  ]);
});

pageTest("flows: only an edit of its rules ends a chat", async (session) => {
  const { page, dir, address, write, open, view, field, see, click } = session;
  await view("Flows");
  await field("name").fill("Li");
  await click("Start the chat");
  await see(".state.current", "ask");

  mkdirSync(`${dir}/other`);
  write("other/other.go", "package other\n");
  write("more.rules", 'test "more" { expect true }\n');
  await page.waitForResponse("**/api/rulesVersion");
  // More patterns than the server keeps programs for.
  const search = (pattern: string) => page.request.post(`${address}api/regex`, { data: { folder: ".", args: { pattern } }, timeout: 0 });
  for (const pattern of "abcdefg") assert.ok((await search(pattern)).ok());
  await open("large/large.rules");
  await see(".empty", "no flows");
  await open("shop.rules");
  await click("Skip the wait");
  await see(".variables div", "tries1");
  await see(".said", "Hello Li");

  write("shop.rules", session.read("shop.rules").replace("Order or bill?", "Which?"));
  await see(".remark", "The rules have changed");
});
