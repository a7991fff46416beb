import { rmSync } from "node:fs";
import { pageTest } from "./harness";

pageTest("empty and failed states have plain words", async ({ page, dir, write, open, view, see, click, replace }) => {
  await open("large/large.rules");
  await view("Flows");
  await see(".empty", "This folder has no flows");
  await page.locator(".empty").getByRole("button", { name: "shop.rules" }).click();
  await see(".state", "ask");

  await view("Edit");
  write("fees.csv", Buffer.from("label,then\ncafé,1\n", "latin1"));
  await open("fees.csv");
  await see(".surface [role=alert]", "is not UTF-8 text");

  await open("shop.rules");
  await page.route("**/api/*", (route) => route.abort());
  await replace("total > 500", "total > 777");
  await see("[role=alert]", "rulegen does not answer");
  await page.unrouteAll();

  for (const name of ["shop.rules", "large/large.rules"]) rmSync(`${dir}/${name}`);
  await see(".notice", "This file is gone");
  await see(".cm-line", "total > 777");
  await click("Discard mine");
  await see(".empty", "This module has no rules yet");
});
