import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pageTest } from "./harness";

pageTest("the server refuses a missing key, another site, and files that are not named", async ({ page, address, read }) => {
  const post = (name: string, body: object) => page.evaluate(async (sent) => (await fetch(`api/${sent.name}`, { method: "POST", body: JSON.stringify(sent.body) })).status, { name, body });
  assert.equal(await post("read", { args: { path: "fees.csv" } }), 200);
  for (const path of ["secret.txt", "shop.go", "../shop/shop.rules"]) assert.equal(await post("read", { args: { path } }), 403);
  assert.equal((await page.request.get(address, { headers: { Host: "rebound.test" } })).status(), 403);

  // A page of this test's own, on another port, tries to save although it knows the key.
  const { version } = (await (await page.request.post(`${address}api/read`, { data: { args: { path: "shop.rules" } } })).json()) as { version: string };
  const site = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1").unref();
  await once(site, "listening");
  const [other, before] = [await page.context().newPage(), read("shop.rules")];
  await other.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
  const body = JSON.stringify({ drafts: { "shop.rules": { text: "", version } } });
  await other.evaluate((sent) => fetch(`${sent.address}api/save`, { method: "POST", mode: "no-cors", body: sent.body }).catch(() => undefined), { address, body });
  site.close();
  assert.equal(read("shop.rules"), before);

  assert.equal((await other.goto(new URL(address).origin))?.status(), 403);
  assert.match(await other.locator("body").innerText(), /needs its key/);
});

pageTest("text stays text, a run that hangs is stopped, and uploads are limited", async ({ page, open, see, view, field, click, dir, write }) => {
  await open("fees.csv");
  await see("[role=gridcell]", "<img src=x onerror=alert(1)>");
  await open("shop.rules");
  await view("Try");
  await field("Country").fill("ZZ");
  await click("Try this case");
  await see("[role=alert]", "The run was stopped, since it had not finished after 3s");
  await field("Country").fill("KP");
  await see("output", "Deny");

  await view("Compare");
  await see(".drop", "up to 32 MiB");
  write("huge.csv", Buffer.alloc((32 << 20) + 1));
  await page.locator("input[type=file]").setInputFiles(`${dir}/huge.csv`);
  await see("[role=alert]", "larger than the limit of 32 MiB");
});
