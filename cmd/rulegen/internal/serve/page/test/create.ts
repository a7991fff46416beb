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
