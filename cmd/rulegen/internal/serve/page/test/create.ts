import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { type Session, mainPathTest, pageTest } from "./harness";

async function create({ page, field, click }: Session, kind: string, name: string) {
  await page.getByRole("radio", { name: new RegExp(`^${kind}`) }).check();
  await field("Name").fill(name);
  await click("Create");
}

mainPathTest("an empty module gets a rules file and a table that run, with the guide at hand", async (session) => {
  const { page, dir, see, click, view, field } = session;
  for (const name of ["shop.rules", "large", "fees.csv"]) rmSync(`${dir}/${name}`, { recursive: true });
  await click("New rules file");
  await create(session, "Rules file", "discount");
  await see(".cm-focused .cm-line", "ruleset Discount(");
  await see(".guide h2", "A rule set");
  await page.locator(".guide").getByRole("link", { name: "Decision tables" }).click();
  await see(".guide h1", "Decision tables");
  await view("Try");
  await click("Run the tests");
  await see(".tests", "1 test passed");

  await view("Edit");
  await click("+ New file");
  await create(session, "Table", "Discount");
  await see("dialog [role=alert]", "already a file discount.rules");
  await create(session, "Table", "parcel fees");
  await see('[data-cell="1:0"]', "light");
  await see(".problem-list", "No problems");
  await view("Try");
  await field("country").fill("FR");
  await field("grams").fill("1");
  await click("Try this case");
  await see("output", "14.9");
  execFileSync(process.env.RULEGEN ?? "", ["check", "-strict"], { cwd: dir }); // The Go was generated.
});

pageTest("a new file goes to the chosen folder, even beside rules with errors", async (session) => {
  const { dir, write, click, field, see } = session;
  write("large/large.rules", "rule Broken( = 1");
  await click("+ New file");
  await field("Folder").selectOption("large");
  await create(session, "Data sheet", "../rates");
  await see("dialog [role=alert]", "The name must start with a letter or a digit");
  await create(session, "Data sheet", "rates.csv");
  await see('nav [aria-current][title="large/rates.csv"]');
  await see('[data-cell="1:1"]', "0.19");
  assert.deepEqual(readdirSync(`${dir}/large`).sort(), ["large.rules", "prices.csv", "rates.csv", "rates.rules"]);
});

pageTest("a starter becomes the author's own: Try follows the new file and its facts, and Tab and Enter type rows", async (session) => {
  const { page, view, click, field, see, open, replace, cell, save, read } = session;
  await view("Try");
  await click("Try this case");
  await click("+ New file");
  await create(session, "Table", "rooms");
  await see(".try", "Rooms gives the fee");
  await field("country").fill("FR");
  await field("grams").fill("7");
  await see(".reader", "rooms.rules:2 names its facts: country, grams");
  await cell(1, 1).click();
  for (const key of ["Tab", ..."room", "Enter", ..."one", "Tab", "Tab", "Tab", "5", "Enter"]) await page.keyboard.press(key);
  await see(".cell-status b", "A3");
  await click("Save");
  await see(".notice", "the Go was not generated");
  await click("rooms.rules:2");
  await replace("country string", "room string");
  await see(".field", "room");
  await page.locator(".notice", { hasText: "the Go was not generated" }).waitFor({ state: "detached" });
  assert.deepEqual([await page.locator(".unknown").count(), await field("grams").inputValue()], [0, "7"]);
  await save();
  assert.match(read("rooms.csv"), /^label,room,grams,then,note\none,DE,<= 500,5,/);

  await field("Rule").selectOption("Echo");
  await open("rooms.csv");
  await click("Switch to Rooms");
  await see(".try", "Rooms gives the fee");
});

pageTest("the starters of a flow and of regexes run, and the views explain a silence and a miss", async (session) => {
  const { open, view, click, field, see, replace } = session;
  const say = async (text: string) => {
    await field("Your message").fill(text);
    await click("Send");
  };
  await open("large/large.rules");
  await view("Flows");
  await click("Start from an example");
  await field("Name").fill("desk");
  await click("Create");
  await see(".cm-focused .cm-line", "flow Desk");
  await replace("listen {", 'listen within 1h { silence { say "Bye" }');
  await view("Flows");
  await see(".graph", "silence");
  await click("Start the chat");
  await say("hm ");
  await see(".remark", "your messages are joined into one");
  await say("no");
  await say("it is 123456");
  await see(".said", "We will look for order 123456.");

  await click("+ New file");
  await create(session, "Regexes", "notes");
  await see(".cm-line", "regexset Notes");
  await view("Regexes");
  await field("Text to search").fill("order 123456\ncost $19.90");
  await see("h3", "2 matches of 2 patterns");
  await field("Regex").selectOption("A pattern of my own");
  await field("Pattern").fill(String.raw`6\ncost`);
  await see("p", "untick “Search each line by itself”");
  await field("Search each line by itself").uncheck();
  await see("h3", /^1 match$/);
});
