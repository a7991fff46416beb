package lsp_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	allPrefixes = flag.Bool("prefixes", false, "send every prefix of the examples, not a sample")
	seed        = flag.Uint64("seed", 1, "of the sample and the cursors")
)

const shop = `-- shop.go --
package shop

import "shop/stock"

type Order struct {
	/* 😀 */ Total int // in *cents*
	Item stock.Item
}
-- stock/stock.go --
package stock

type Item struct{ Grams int }
-- rates.csv --
n,then,note
< 5,1,"two
lines"
>= 5,2,
-- other.rules --
rule Twice(o Order) bool = Large(o)
`

// wide has characters of two, three and four bytes before each name that the tests ask about, so
// that confusing bytes with UTF-16 columns fails a test.
const wide = "regex Id = `\\d+`\r\n" +
	"rule Large(o Order) bool = \"é名😀\" != \"\" and o.Total > 5 and \"😀\" matches Id\r\n" +
	"flow Chat() {\r\n    /* 😀\r\n名 */ var tries = 0\r\n    state main { say \"😀\"  tries = 1 }\r\n}\r\n"

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestSession(t *testing.T) {
	c := start(t, module(t, shop))
	const a = "a é.rules" // never saved
	step := func(name string, run func(t *testing.T)) {
		t.Run(name, func(inner *testing.T) {
			c.t = inner
			defer func() { c.t = t }()
			same(inner, c.checked(a, wide), []diagnostic{})
			run(inner)
		})
	}

	step("an error and its fix", func(t *testing.T) {
		text := strings.Replace(wide, "Total", "Totl", 1)
		found := c.checked(a, text)
		if len(found) != 1 {
			t.Fatalf("got %+v", found)
		}
		same(t, found[0].Range.in(text), "Totl")
		same(t, found[0].Message, "o has no field or method Totl\ndid you mean Total?")
		var actions []struct {
			Title string
			Edit  workspaceEdit
		}
		c.call("textDocument/codeAction", c.after(a, "", object{"range": found[0].Range, "context": object{"diagnostics": []object{}}}), &actions)
		same(t, actions[0].Title, "Change to Total")
		same(t, apply(text, actions[0].Edit.Changes[c.uri(a)]), wide)
	})
	step("completion", func(t *testing.T) {
		text := wide[:strings.Index(wide, "tal >")]
		c.typed(a, text)
		var list struct {
			Items []struct {
				Label, Detail string
				TextEdit      textEdit
			}
		}
		c.call("textDocument/completion", c.after(a, "o.To"), &list)
		if len(list.Items) != 2 {
			t.Fatalf("got %+v", list)
		}
		same(t, list.Items[1].Detail, "int")
		same(t, apply(text, []textEdit{list.Items[1].TextEdit}), text+"tal")
	})
	step("hover", func(t *testing.T) {
		var hover struct {
			Contents struct{ Value string }
			Range    span
		}
		c.call("textDocument/hover", c.after(a, "o.T"), &hover)
		same(t, hover.Contents.Value, "```rulegen\nTotal int\n```\n\nin \\*cents\\*")
		same(t, hover.Range.in(wide), "Total")
		c.call("textDocument/hover", c.after(a, "matches I"), &hover)
		if text := hover.Contents.Value; !strings.Contains(text, "digit") || !strings.Contains(text, "Strategy: ") {
			t.Errorf("got %s", text)
		}
	})
	step("definition and references", func(t *testing.T) {
		var found []location
		c.call("textDocument/definition", c.after(a, "o.T"), &found)
		same(t, found, []location{{c.uri("shop.go"), span{position{5, 10}, position{5, 15}}}})
		c.call("textDocument/references", c.after(a, "rule L", object{"context": object{"includeDeclaration": false}}), &found)
		same(t, found, []location{{c.uri("other.rules"), span{position{0, 27}, position{0, 32}}}})
		c.call("textDocument/documentHighlight", c.after(a, "var t"), &found)
		same(t, []string{found[0].Range.in(wide), found[1].Range.in(wide)}, []string{"tries", "tries"})
		c.typed(a, wide+"rule G(o Order) int = o.Item.Grams")
		c.call("textDocument/definition", c.after(a, ".Gr"), &found)
		same(t, found, []location{{c.uri("stock/stock.go"), span{position{2, 18}, position{2, 23}}}})
	})
	step("symbols", func(t *testing.T) {
		type symbol struct {
			Name     string
			Children []symbol
		}
		var outline, found []symbol
		c.call("textDocument/documentSymbol", c.about(a), &outline)
		same(t, fmt.Sprint(outline), "[{Id []} {Large []} {Chat [{tries []} {main []}]}]")
		c.call("workspace/symbol", object{"query": "c"}, &found)
		same(t, fmt.Sprint(found), "[{Chat []} {Twice []}]")
	})
	step("formatting", func(t *testing.T) {
		const text = "const  A=\"😀\"\r\nconst B = 2\r\nrule Large(o Order)  bool=true"
		c.typed(a, text)
		var edits []textEdit
		c.call("textDocument/formatting", c.after(a, "", object{"options": object{"tabSize": 4, "insertSpaces": true}}), &edits)
		same(t, apply(text, edits), "const A = \"😀\"\r\nconst B = 2\r\nrule Large(o Order) bool = true\r\n")
	})
	step("colours", func(t *testing.T) {
		var tokens struct{ Data []int }
		c.call("textDocument/semanticTokens/full", c.about(a), &tokens)
		var at position
		var got []string
		for token := range slices.Chunk(tokens.Data, 5) {
			if token[0] > 0 {
				at = position{at.Line + token[0], 0}
			}
			at.Character += token[1]
			got = append(got, span{at, position{at.Line, at.Character + token[2]}}.in(wide)+":"+c.legend[token[3]])
		}
		same(t, strings.Join(got[16:], " "), `>:operator 5:number and:keyword "😀":string matches:keyword Id:variable flow:keyword Chat:type /* 😀:comment 名 */:comment `+
			`var:keyword tries:variable =:operator 0:number state:keyword main:enumMember say:keyword "😀":string tries:variable =:operator 1:number`)
	})
	step("rename", func(t *testing.T) {
		var at span
		c.call("textDocument/prepareRename", c.after(a, "  tri"), &at)
		same(t, at.in(wide), "tries")
		for _, names := range [][2]string{{"tries", "次数"}, {"次数", "turns"}} {
			var edit workspaceEdit
			c.call("textDocument/rename", c.after(a, "  "+names[0], object{"newName": names[1]}), &edit)
			c.typed(a, apply(c.texts[a], edit.Changes[c.uri(a)]))
		}
		same(t, c.texts[a], strings.NewReplacer("tries = 0", "turns = 0 was tries, 次数", "tries", "turns").Replace(wide))
		var edit workspaceEdit
		c.call("textDocument/rename", c.after(a, "rule L", object{"newName": "Big"}), &edit)
		same(t, apply("rule Twice(o Order) bool = Large(o)", edit.Changes[c.uri("other.rules")]), "rule Twice(o Order) bool = Big(o)")
		err := c.try("textDocument/rename", c.after(a, "o.T", object{"newName": "Sum"}), nil)
		same(t, fmt.Sprint(err), "Total is not declared in this package's rules")
	})
	step("a byte order mark counts as a column", func(t *testing.T) {
		c.typed(a, "\uFEFFrule Large(order Order) bool =  order.Total > 5\n")
		var edit workspaceEdit
		c.call("textDocument/rename", c.after(a, "(ord", object{"newName": "o"}), &edit)
		c.typed(a, apply(c.texts[a], edit.Changes[c.uri(a)]))
		var edits []textEdit
		c.call("textDocument/formatting", c.about(a), &edits)
		same(t, apply(c.texts[a], edits), "\uFEFFrule Large(o Order) bool = o.Total > 5\n")
	})
	step("a table changes", func(t *testing.T) {
		text := wide + `ruleset Rate(n int) unique int { table "rates.csv" }`
		same(t, c.checked(a, text), []diagnostic{})
		const table = "n,then,note\n< 5,1,\"two\nlines\"\n>= 5,cheap,\n"
		c.save("rates.csv", table)
		same(t, c.awaitOnly(a, "rates.csv:3: column B: unknown name cheap")[0].Range.in(text), `"rates.csv"`)
		same(t, c.awaitOnly("rates.csv", "unknown name cheap")[0].Range.in(table), "cheap")
		c.typed("rates.csv", "n,then\n< 5,1\n")
		c.awaitOnly("rates.csv", "")
		c.awaitOnly(a, "Rate")
		c.close("rates.csv")
	})
	step("Go changes", func(t *testing.T) {
		same(t, c.checked(a, wide+"rule G(o Order) int = o.Item.Grams"), []diagnostic{})
		c.save("stock/stock.go", "package stock\n\ntype Item struct{ Kilos int }\n")
		c.awaitOnly(a, "has no field or method Grams")
		c.save("shop.go", "package shop\n\ntype Order struct{ Total Money }\n")
		c.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": c.uri("shop.go"), "type": 2}}})
		c.awaitOnly(a, "shop.go:3:26: undefined: Money")
		same(t, c.checked(a, wide+`type Money in ["a"]`)[0].Range.in(wide), "o.Total > 5") // the rules now declare it
		c.checked(a, wide)
		c.awaitOnly("shop.go", "undefined: Money")
		c.close(a)
		c.awaitOnly("shop.go", "")
	})

	c.notify("$/unknown", object{})
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": "untitled:1", "version": 1, "languageId": "rulegen", "text": "rule"}})
	c.call("textDocument/hover", object{"textDocument": object{"uri": "untitled:1"}, "position": position{9, 9}}, nil)
	c.call("shutdown", nil, nil)
	c.notify("exit", nil)
	same(t, <-c.served, nil)
}

func TestImportedRulesNeedNoOutput(t *testing.T) {
	c := start(t, module(t, "-- tax/tax.rules --\n\nrule Rate() int = 19\n"))
	same(t, c.checked("a.rules", "import \"shop/tax\"\nrule R() int = tax.Rate()"), []diagnostic{})
	var found []location
	c.call("textDocument/definition", c.after("a.rules", "tax.R"), &found)
	same(t, found, []location{{c.uri("tax/tax.rules"), span{position{1, 5}, position{1, 9}}}})
	c.save("tax/tax.rules", "rule Rates() int = 19\n")
	c.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}})
	c.awaitOnly("a.rules", "package tax has no Rate")
}

func TestOutsideAModule(t *testing.T) {
	c := start(t, t.TempDir())
	c.typed("a.rules", "rule R(n int) int = n")
	c.awaitOnly("a.rules", "is not in a Go module")
	var found []location
	c.call("textDocument/definition", c.after("a.rules", "= n"), &found)
	same(t, found, []location{{c.uri("a.rules"), span{position{0, 7}, position{0, 8}}}})
	c.save("go.mod", "module shop\ngo 1.24\n")
	c.awaitOnly("a.rules", "")
}

// TestPrefixes checks that no request fails on unfinished code. It sends prefixes of each example
// file, as if it were being typed, and makes requests at the end of the prefix and at a random
// place in it. It repeats that with the file's later lines appended, as if one line were being
// typed in the middle.
func TestPrefixes(t *testing.T) {
	examples, _ := filepath.Abs("../../../../examples")
	paths, _ := filepath.Glob(filepath.Join(examples, "*", "*.rules"))
	if *allPrefixes {
		bench, _ := filepath.Glob(filepath.Join(examples, "bench", "*", "*.rules"))
		paths = append(paths, bench...)
	}
	if len(paths) == 0 {
		t.Fatal("found no examples")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			c, name, whole := start(t, filepath.Dir(path)), filepath.Base(path), string(content)
			c.checked(name, whole)
			random, generated := rand.New(rand.NewPCG(*seed, 0)), len(whole) > 50_000
			for end := range whole {
				oneIn := 1
				if !*allPrefixes {
					oneIn = 200
					// The lines of a generated file are all alike, so its start is enough.
				} else if generated && end > 2000 {
					oneIn = 5000
				}
				if random.IntN(oneIn) > 0 {
					continue
				}
				text := whole[:end]
				c.poke(name, text, random)
				if _, below, _ := strings.Cut(whole[end:], "\n"); !generated && random.IntN(4) == 0 {
					c.poke(name, text+"\n"+below, random, endOf(text))
				}
			}
		})
	}
}

func (c *client) poke(name, text string, random *rand.Rand, places ...position) {
	for _, d := range c.checked(name, text) {
		if strings.Contains(d.Message, "internal error") {
			c.t.Fatalf("%s, for:\n%s", d.Message, text)
		}
	}
	ask := func(method string, at position) {
		params := c.after(name, "", object{
			"position": at, "range": span{at, at}, "newName": "renamed", "options": object{"tabSize": 4, "insertSpaces": true},
			"context": object{"diagnostics": []object{}, "includeDeclaration": true, "triggerKind": 1},
		})
		err := c.try("textDocument/"+method, params, nil)
		if err != nil && (method != "rename" || strings.Contains(err.Error(), "internal error")) {
			c.t.Fatalf("%s at %v: %v, for:\n%s", method, at, err, text)
		}
	}
	ask("completion", append(places, endOf(text))[0])
	ask("semanticTokens/full", position{})
	ask("documentSymbol", position{})
	methods := []string{"completion", "hover", "definition", "references", "codeAction", "formatting", "rename"}
	ask("hover", endOf(text))
	ask(methods[random.IntN(len(methods))], endOf(text[:random.IntN(len(text)+1)]))
}

// BenchmarkEdit times an edit to a file of 1,000 rules, from its sending to the arrival of its diagnostics.
func BenchmarkEdit(b *testing.B) {
	c := start(b, module(b, "-- shop.go --\npackage shop\n\ntype Order struct {\nCountry, Coupon string\nTotal, Grams int\nRate float64\n}\n"))
	var rules strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&rules, "    \"r%d\": when o.Country == \"C%d\" and o.Total in %d..<%d and (o.Grams > %d or o.Coupon startsWith \"x%[1]d\") then o.Total * o.Rate + %[1]d\n", i, i%40, i/40*100, i/40*100+100, i%7*250)
	}
	for _, edit := range []struct {
		name, mode, last string
		problems         int
	}{{"first", "first", "%d", 0}, {"unique", "unique", "%d", 0}, {"error", "first", "o.Totl + %d", 1}, {"unfinished", "first", "%d +", 1}} {
		b.Run(edit.name, func(b *testing.B) {
			text := func() string {
				return fmt.Sprintf("ruleset Fee(o *Order) %s float64 {\n%s    otherwise "+edit.last+"\n}\n", edit.mode, &rules, c.version)
			}
			c.checked("a.rules", text())
			for b.Loop() {
				if found := c.checked("a.rules", text()); len(found) != edit.problems {
					b.Fatalf("got %+v", found)
				}
			}
		})
	}
}
