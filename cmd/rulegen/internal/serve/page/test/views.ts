import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { mainPathTest } from "./harness";

mainPathTest("a dropped file shows what an edit changes, and what never fires", async ({ page, dir, view, field, click, see, open, typeInCell }) => {
  const commit = () => execSync("git init -q && git add . && git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm rules", { cwd: dir });
  commit();
  await open("fees.csv");
  await typeInCell(5, 4, "7,40");
  await view("Compare");
  await field("Rule").selectOption("Fee");
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["country,grams\nDE,100\nDE,900\nDE,2000\n"], "past.csv"));
    return data;
  });
  await page.locator(".drop").dispatchEvent("drop", { dataTransfer });
  await see("output", "2 of 3 cases change");
  await see("tr", /^3country: DE · grams: 9006.9heavy.*7.4heavy/);
  await see("tr", /18\.719\.7\+1$/);
  assert.match(await page.locator(".never").innerText(), /^abroad fees.csv row 6$/);
  await click("Save");
  await see(".save-status", "Saved");
  await field("Compare with").selectOption("saved");
  await see("output", "None of the 3 cases changes");
  await field("Compare with").selectOption("commit");
  await see("output", "2 of 3 cases change");
  commit();
  await see("output", "None of the 3 cases changes");
});

mainPathTest("regexes and sets mark their matches", async ({ page, view, field, see, click }) => {
  await view("Regexes");
  await field("Text to search").fill("😀 none\n订单 ann@example.com KEY42");
  await see(".cm-line .match", /^ann@example.com$/);
  await see(".cm-line .group-1", /^example.com$/);
  await see(".about", "user");
  await click("Strategy");
  await see(".about", /^\w.*: /);
  await click("Go");
  await see(".about", "func ");

  await field("Regex").selectOption("Leaks");
  await see(".steps li", "key KEY42");
  await field("Regex").selectOption("A pattern of my own");
  await field("Pattern").fill("(a");
  await see("[role=alert]", "(");
  await field("Pattern").fill(String.raw`e\n(x)?订`);
  await see("h3", "No match");
  await page.getByLabel("Search each line by itself").uncheck();
  await see(".steps li", "took no part");
});

mainPathTest("a flow chats beside its graph, and a wait can be skipped", async ({ page, view, field, see, click }) => {
  await view("Flows");
  await field("name").fill("<i>Li</i>");
  await click("Start the chat");
  await see(".said", "Hello <i>Li</i>");
  await see(".state.current", "ask");
  await click("Skip the wait");
  await see(".variables div", "tries1");
  await field("Your message").fill("my bill");
  await page.keyboard.press("Enter");
  await see(".said", "Goodbye"); // The flow's one-second timeout passes in real time.
  await see(".state.current", "end");
  assert.deepEqual(await page.locator(".said").allInnerTexts(), ["Hello <i>Li</i>", "Order or bill?", "Order or bill?", "Anything else?", "Goodbye"]);
});
