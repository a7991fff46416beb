import assert from "node:assert/strict";
import { mainPathTest, pageTest } from "./harness";

mainPathTest("a case is tried from a form or JSON, explained, and kept as a test", async ({ view, field, click, see, replace }) => {
  await view("Try");
  await field("Country").fill("DE");
  await click("Add to Items");
  await field("Cents").fill("900");
  await click("Try this case");
  await see("output", "Review");
  await see(".cm-line.tried-fired", '"large"');
  await see(".steps li", /blocked.*needs o.Country in.*but o.Country is "DE"/);

  await click("JSON");
  assert.deepEqual(JSON.parse(await field("Facts as JSON").inputValue()), { country_code: "DE", Gift: false, Items: [{ Cents: 900 }] });
  await field("Facts as JSON").fill('{"country_code": "FR", "Customer": {}}');
  await see(".outcome [role=alert]", "o.Customer.Orders");
  await click("Keep as a test");
  await see(".outcome [role=alert]", "so it was not kept");
  await field("Facts as JSON").fill('{"country_code": "FR", "Customer": {"Orders": 12}}');
  await see(".cm-line.tried-fired", '"regular"');

  await click("Keep as a test");
  await see(".cm-line", 'expect Screen({Country: "FR", Customer: {Orders: 12}}) == Allow');
  await click("Form");
  assert.equal(await field("Orders").inputValue(), "12");
  await click("Run the tests");
  await see(".tests", "2 tests passed");
  await replace("> 9 then Allow", "> 9 then Deny");
  await see("output", "Deny");
  await click("Run the tests");
  await see(".tests", "1 of 2 tests failed");
  await see(".tests pre", /^shop.rules:\d+: expect Screen.*\n +left: +Deny\n +right: Allow$/);
});

pageTest("rows that fire are marked, and numbers keep their digits", async ({ view, field, click, see, open }) => {
  await view("Try");
  await open("fees.csv");
  await field("country").fill("DE");
  await field("grams").fill("700");
  await field("grams").press("Enter");
  await see("output", "6.9");
  await see("[role=row].tried-fired", "heavy");
  await click("fees.csv row 4");
  await see(".cell-status", "A4");

  await field("Rule").selectOption("Echo");
  await click("JSON");
  await field("Facts as JSON").fill('{"text": "<b>\\"1\\"</b>", "price": 0.12345678901234567891, "day": "2026-01-31", "wait": "1h30m"}');
  await click("Form");
  await click("Try this case");
  await see("output", "</b> 0.12345678901234567891");
  await click("Keep as a test");
  await see(".cm-line", String.raw`expect Echo("<b>\"1\"</b>", 0.12345678901234567891, date("2026-01-31"), 1h30m) ==`);
});

pageTest("the form loses nothing of the JSON, and errors have plain words", async ({ view, field, click, see }) => {
  await view("Try");
  await click("JSON");
  await field("Facts as JSON").fill('{"Contry": "DE", "Items": [{"Cents": 1, "tax": {"rate": 0.10}}]}');
  await click("Form");
  await see(".unknown", "Contry");
  await field("Cents").fill("many");
  await click("Remove Contry");
  await click("JSON");
  assert.equal(await field("Facts as JSON").inputValue(), '{"country_code": "", "Gift": false, "Items": [{"Cents": "many", "tax": {"rate":0.10}}]}');
  await click("Try this case");
  await see(".outcome [role=alert]", 'o.Items[0].Cents must be a whole number, not "many"');
  await field("Facts as JSON").fill('{"country_code": "FR", "Customer": {}}');
  await see(".outcome [role=alert]", "o.Customer.Orders is missing");
  await field("Facts as JSON").fill('{"Items": 5}');
  await click("Form");
  await see(".facts", "Items cannot hold 5");
});

pageTest("the form shows and sends the same facts as the JSON", async ({ page, view, field, click, see, write }) => {
  write("same.go", `package shop

import "strconv"

// Cents is read from a text of euros.
type Cents int

func (c *Cents) UnmarshalText(text []byte) error {
	euros, err := strconv.Atoi(string(text))
	*c = Cents(100 * euros)
	return err
}
`);
  write("same.rules", 'import "time"\nrule Same(price Cents, coupon *string, note string, wait time.Duration, day *date, flags []*bool) string =\n    f"{price}  {coupon == nil} {len(note)} {wait} {day == nil}"\nrule Lacks(coupon *string) bool = coupon == nil\n');
  await view("Try");
  await field("Rule").selectOption("Same");
  await click("JSON");
  const facts = '{"price": "12", "coupon": "", "note": "a\\nb\uE000", "wait": 5000, "day": "2026-01-31", "flags": [null, false]}';
  await field("Facts as JSON").fill(facts);
  await click("Form");
  assert.equal(await field("note").inputValue(), "a\nb\uE000");
  assert.equal(await field("coupon").getAttribute("placeholder"), "empty text");
  assert.equal(await field("flags 1").inputValue(), "");
  await click("JSON");
  assert.equal(await field("Facts as JSON").inputValue(), facts.replace("5000", '"5000ns"'));
  await click("Form");
  await click("Try this case");
  await see("output", "1200 false");
  assert.equal(await page.locator(".try output").innerText(), '"1200  false 4 5µs false"');
  await field("coupon").fill("x");
  await field("coupon").fill("");
  await see("output", "1200 true");
  await field("day").fill("2026-02-30");
  await see(".outcome [role=alert]", "2026-02-30");

  await click("JSON");
  await field("Facts as JSON").fill('{"price": 1, "price": 2}');
  await click("Form");
  await see(".facts", "A key is given twice");

  await field("Rule").selectOption("Lacks");
  await click("Try this case");
  await see("output", "true");
});
