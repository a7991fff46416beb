package assist_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/assist"
	"github.com/rulegen/rulegen/frontend/diag"
)

const module = `
-- go.mod --
module shop
go 1.24
-- shop.go --
package shop

import "time"

// An Order is what is bought.
type Order struct {
	// Total is in cents.
	Total  int
	Placed time.Time
	Items  []Item
	Colour Colour
	Extra  map[string]any
}

type Item struct{ Price int }

func (o *Order) Heavy() bool { return false }

type Colour string

const Red Colour = "red"
-- types.rules --
import "strings"

type Tier in ["standard", "gold"]

type Quote {
    // fee is before tax.
    fee  decimal
    tier Tier
    sent date
}

// Limit is low.
const Limit = 5
regex Code = "(?P<id>[0-9]+)-"
regexset Leaks { "key": "KEY[A-Z]+" }
rule Loud(s string) string = strings.ToUpper(s)
flow Chat() {
    var tries = 0
    state main { goto menu }
    state menu { end }
}
-- chat/chat.rules --
import "shop"

flow Ask() {
    var quotes []shop.Quote = []
    state main { end }
}
-- rates.csv --
kilos,then
< 5,1
>= 5,2
`

// shop is the workspace of the test module. All tests share it, because loading it runs the go
// command.
var shop struct {
	*assist.Workspace
	dir string
}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "assist")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	files, _ := txtar.FS(txtar.Parse([]byte(module)))
	err = os.CopyFS(dir, files)
	if err != nil {
		panic(err)
	}
	shop.Workspace, shop.dir = assist.New(context.Background()), dir
	m.Run()
}

// typed sets the unsaved text of a.rules. The character ‸ in text marks the cursor: it is removed,
// and its offset is returned.
func typed(text string) (*assist.File, int) {
	path := filepath.Join(shop.dir, "a.rules")
	shop.Edit(path, []byte(strings.Replace(text, "‸", "", 1)))
	return shop.Package(shop.dir).File(path), strings.Index(text, "‸")
}

func apply(source *diag.Source, edits ...diag.Fix) string {
	text := source.Text
	for _, edit := range slices.Backward(edits) {
		if edit.At.Source == source {
			text = text[:edit.At.Start] + edit.Text + text[edit.At.End:]
		}
	}
	return text
}

const (
	inSet  = "ruleset R(o *Order, q Quote) first int {\n    let early = 1\n    "
	inFlow = "flow F(o *Order) {\n    var count = 0\n    state other { end }\n    state main {\n        let early = 1\n        "
	inTest = "test \"t\" {\n    start Chat()\n    "
)

func TestComplete(t *testing.T) {
	// An expectation that starts with "=" is the complete list of completions. In any other, each
	// word must be offered, and each word with a leading "-" must not be.
	for text, want := range map[string]string{
		"rule Offered() int = 1\nservice S { ‸ }": "Offered -S -Limit -round",
		"traced ‸":         "= rule ruleset",
		inSet + "when o.‸": "= Colour Extra Items Placed Total Heavy",
		inSet + "when (o.To‸ > \n    otherwise 1\n}": "Total",
		inSet + "when o.Total > 1 then q.‸\n when":   "fee tier sent -Fee",
		inSet + "when o.Placed.‸":                    "Year Before -wall",
		inSet + "when q.sent.‸":                      "= Day Format Month Weekday Year YearDay",
		inSet + "when any(i.‸ for i in o.Items":      "= Price",
		inSet + "let xs = [i.‸ for i in o.Items]":    "= Price",
		inSet + "let xs = [1 for i in o.Items if ‸":  "i o early",
		inSet + `let s = f"é {o.‸} and"`:             "Total",
		inSet + `let s = f"é {‸`:                     "o round",
		inSet + "when ‸\n let late = 2\n}":           "o early Limit Loud Red round fixed addDays time true -late -when -Order -strings",
		inSet + "when o.Total > 1 ‸":                 "then and or -o",
		inSet + "when o.Total ‸":                     "in contains matches",
		inSet + "‸":                                  "= when let table otherwise",
		inSet + "when q.tier == ‸":                   `"gold" "standard" TierGold`,
		inSet + `when q.tier in ["standard", "g‸"]`:  "= standard gold",
		inSet + `when o.Colour == "‸"`:               "= red",
		inSet + `when "x" matches Code as m and m.‸`: "= id",
		inSet + `when "x" matches ‸`:                 "Code Leaks",
		inSet + "when Leaks.‸":                       "MatchString Len",
		inSet + "when time.‸":                        "Hour Monday",
		inSet + "when o.Extra.‸":                     "=",
		inSet + "// o.‸":                             "=",
		inSet + `when "o.‸"`:                         "=",
		inSet + "when 1‸":                            "=",
		inSet + "let ‸":                              "=",
		"rule R() Quote = {fee: 1, ‸":                "= fee sent tier",
		"rule R() Quote = {tier: ‸}":                 `"gold"`,
		"rule R(q ‸":                                 "Quote Tier Order decimal date int time -Limit -round",
		"ruleset R(t time.‸":                         "Time Duration -Now",
		"ruleset R() ‸":                              "= first all sum unique any",
		"type T {\n    a []‸":                        "Quote string",
		"const A = 1\nre‸":                           "regex regexset rule type -Limit",
		"regexset S ‸":                               "= from",
		inFlow + "goto ‸":                            "= main other",
		inFlow + "call o‸\n say 1 }}":                "= main other",
		inFlow + "‸\n    }\n}":                       "say goto call again return listen count early o",
		inFlow + "o.‸\n    }\n}":                     "Heavy",
		inFlow + "if o.‸":                            "Total",
		inFlow + "listen { ‸":                        "= case otherwise silence",
		inFlow + "listen { case ‸":                   "says matches",
		inFlow + `listen { case says "x" if ‸`:       "heard now count -early",
		"flow F() {\n    ‸":                          "= state var anytime on",
		"flow F() {\n on error as e { say ‸":         "e",
		inTest + "expect vars.‸":                     "= tries",
		inTest + `expect state == "‸"`:               "= main menu",
		"test \"t\" {\n    start ‸":                  "= Chat",
	} {
		file, offset := typed(text)
		_, completions := file.Complete(offset)
		labels := []string{"="}
		for _, c := range completions {
			labels = append(labels, c.Label)
		}
		wrong := func(word string) bool {
			label, unwanted := strings.CutPrefix(word, "-")
			return slices.Contains(labels, label) == unwanted
		}
		if got := strings.Join(labels, " "); want[0] == '=' && got != want || slices.ContainsFunc(strings.Fields(want), wrong) {
			t.Errorf("%s\ngot %.400s\nwant %s", text, got, want)
		}
	}
}

func TestHover(t *testing.T) {
	for text, want := range map[string]string{
		inSet + "when o.To‸tal >":              "Total int|Total is in cents.",
		inSet + "when q.f‸ee":                  "fee decimal|fee is before tax.",
		inSet + "when ‸o":                      "o *Order // a parameter|",
		inSet + "when Li‸mit":                  "const Limit = 5 // int64|Limit is low.",
		inSet + "when Lo‸ud(":                  "rule Loud(s string) string|",
		inSet + "when lo‸wer(":                 "lower(s)|the text in lower case",
		inSet + "when o.Placed.Ye‸ar()":        "func Year() int|Year returns the year in which t occurs.",
		inSet + "when q.fee *‸ 2 > 1":          "decimal|",
		"rule R(o Ord‸er)":                     "type Order|An Order is what is bought.",
		inSet + `when "x" matches "ab‸c"`:      `|["abc"]|literal`,
		inSet + `when "x" matches Co‸de`:       `regex Code = "(?P<id>[0-9]+)-"|[group`,
		`regexset S { "a": "x‸y" }`:            `|["xy"]|`,
		inFlow + "listen { case says he‸ard {": "heard string // what was heard|",
	} {
		file, offset := typed(text)
		got := "nothing"
		if hover := file.Hover(offset); hover != nil {
			got = hover.Code + "|" + hover.Doc
			if hover.Explanation != nil {
				got += fmt.Sprint(hover.Explanation) + "|" + hover.Strategy
			}
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestDefinitionAndReferences(t *testing.T) {
	place := func(at diag.Range) string { return filepath.Base(at.Position()) }
	for text, want := range map[string]string{
		inSet + "when o.To‸tal > o.Total":                 "shop.go:8:2 Total: a.rules:3:12 a.rules:3:22",
		inSet + "when q.f‸ee":                             "types.rules:7:5 fee: a.rules:3:12 types.rules:7:5",
		inSet + "when q.tier == Tier‸Gold":                `types.rules:3:27 "gold": a.rules:3:20`,
		inTest + "expect vars.tr‸ies":                     "types.rules:18:9 tries: a.rules:3:17 types.rules:18:9",
		inTest + `expect state == "me‸nu"`:                "types.rules:20:11 menu: a.rules:3:22 types.rules:19:23 types.rules:20:11",
		inSet + "let ki‸los = 1\n    table \"rates.csv\"": "a.rules:3:9 kilos: a.rules:3:9 rates.csv:1: column A",
		inSet + `table "ra‸tes.csv"`:                      "rates.csv:1:1 :",
	} {
		file, offset := typed(text)
		at := file.Definition(offset)
		got := place(at) + " " + at.Text() + ":"
		references, _ := file.References(offset)
		for _, at := range references {
			got += " " + place(at)
		}
		if got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
	file, offset := typed(inSet + "when o.Placed.Ye‸ar()")
	if at := file.Definition(offset); at.Text() != "Year" || filepath.Base(at.Source.Name) != "time.go" {
		t.Errorf("Year is at %s", at.Position())
	}
}

func TestRename(t *testing.T) {
	const flow = "flow F() {\n var %s\n state main { %s = 1  call %s }\n state %s { end }\n}\ntest \"t\" { start F()  expect vars.%[2]s == 1 and state != \"%[3]s\" }"
	for _, c := range []struct{ text, name, want string }{
		{fmt.Sprintf(flow, "‸a = 0", "a", "s", "s"), "b", fmt.Sprintf(flow, "b = 0 was a", "b", "s", "s")},
		{fmt.Sprintf(flow, "‸b = 0 was a", "b", "s", "s"), "c", fmt.Sprintf(flow, "c = 0 was a, b", "c", "s", "s")},
		{fmt.Sprintf(flow, "‸c = 0 was a, b", "c", "s", "s"), "a", fmt.Sprintf(flow, "a = 0 was c, b", "a", "s", "s")},
		{fmt.Sprintf(flow, "a = 0", "a", "s", "‸s"), "名", fmt.Sprintf(flow, "a = 0", "a", "名", "名 was s")},
		{fmt.Sprintf(flow, "a = 0", "a", "u", "‸u was s"), "v", fmt.Sprintf(flow, "a = 0", "a", "v", "v was s, u")},
		{`rule R(‸n int) string = f"{n} {[n for n in [n]][0]}"`, "k", `rule R(k int) string = f"{k} {[n for n in [k]][0]}"`},
		{"type ‸T in [\"a\"]\nrule R() T = TA", "U", "type U in [\"a\"]\nrule R() U = UA"},
		{"type T { ‸a int }\nrule R(t T) T = {a: t.a}", "b", "type T { b int }\nrule R(t T) T = {b: t.b}"},
		{"ruleset R(‸n int) unique int { when n > 1 then 1  when n > 2 then 2 }", "k", "ruleset R(k int) unique int { when k > 1 then 1  when k > 2 then 2 }"},

		{"rule R(‸n int) int = n + Limit", "Limit", "error: already means something else"},
		{"rule R(‸n int, m int) int = n", "m", "error: declared twice"},
		{"rule R(‸n int) int = n", "when", "error: cannot be a name"},
		{"rule R(‸n int) int = unknown(n)", "m", "error: fix it first"},
		{"rule R(o Order) int = o.‸Total", "Sum", "error: not declared in this package's rules"},
		{"flow F() { state ‸main { end } }", "start", "error: has no state main"},
		{"flow ‸F() { state main { end } }", "G", "error: would no longer load"},
		{"type T { ‸a *int }\nflow F() { var ts []T = []  state main { end } }", "b", "error: would be lost"},
		{"ruleset R(‸kilos int) all int { table \"rates.csv\" }", "kg", "error: rates.csv:1: column A"},
	} {
		file, offset := typed(c.text)
		edits, err := file.Rename(offset, c.name)
		if refusal, refused := strings.CutPrefix(c.want, "error: "); refused != (err != nil) || refused && !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s\ngot the error %v, want %s", c.text, err, c.want)
		} else if got := apply(file.Source, edits...); !refused && got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestRenameRefusesAFieldThatAnotherPackageStores(t *testing.T) {
	typed("")
	file := shop.Package(shop.dir).File(filepath.Join(shop.dir, "types.rules"))
	_, err := file.Rename(strings.Index(file.Source.Text, "sent date"), "posted")
	if err == nil || !strings.Contains(err.Error(), "the var quotes in shop/chat is stored with the field sent") {
		t.Errorf("got the error %v", err)
	}
}

func TestFixesRemoveTheirErrors(t *testing.T) {
	for _, text := range []string{
		"rule R(o Order) int = o.Totl", "rule R(o Order) int = Total", "rule R(o Ordr) int = 1", "rule R(x float) int = 1",
		`rule R(q Quote) bool = q.tier == "glod"`, "rule R(q Quote) bool = q.tier == gold", "rule R(o *Order) bool = o == null",
		"rule R(n int) bool = n = 1", "rule R(n int) bool = n ≥ 1", "rule R(n int) bool = n <> 1", "rule R() string = “é”", "# note",
		"rule R(a bool) bool = (a AND a)", `rule R(s string) bool = (s contians "a")`, "rul R() int = 1",
		`rule R(t time.Time) date = date(t, "berlin")`, "flow F() { state main { goto mian } }",
		"// R is loud.\nrule R(s string) string = strings.ToUpper(s)", "//go:build linux\n\nrule R(s string) string = strings.ToUpper(s)",
	} {
		file, _ := typed(text)
		problems := shop.Package(shop.dir).Diagnostics()
		if len(problems) != 1 || problems[0].Fix == nil {
			t.Errorf("want one problem with a fix:\n%s", problems)
			continue
		}
		typed(apply(file.Source, *problems[0].Fix))
		if problems := shop.Package(shop.dir).Diagnostics(); len(problems) > 0 {
			t.Errorf("after the fix of %s:\n%s", text, problems)
		}
	}
}

func TestColours(t *testing.T) {
	file, _ := typed("rule R(state Quote) bool = // c\n f\"a{state.fee}\" matches `x` and len(state.unknown) > Limit +")
	var got []string
	for _, colour := range file.Colours() {
		got = append(got, colour.At.Text()+":"+string(colour.Kind))
	}
	const want = "rule:keyword R:function state:parameter Quote:type bool:type =:operator // c:comment f\"a{:string state:parameter fee:property }\":string " +
		"matches:keyword `x`:regexp and:keyword len:function state:parameter unknown:property >:operator Limit:constant +:operator"
	if strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
}

func TestEditsLoadNothing(t *testing.T) {
	typed("")
	t.Setenv("PATH", "")
	typed("ruleset R(kilos int) all int { table \"rates.csv\" }")
	pkg := shop.Package(shop.dir)
	if problems := pkg.Diagnostics(); len(problems) > 0 || shop.Package(shop.dir) != pkg {
		t.Fatalf("want no problems, and the same package again:\n%s", problems)
	}
	table := filepath.Join(shop.dir, "rates.csv")
	shop.Edit(table, []byte("kilos,then\n< 5,cheap\n"))
	defer shop.Close(table)
	if problems := shop.Package(shop.dir).Diagnostics(); len(problems) != 1 || problems[0].Range.Source.Cell.Row != 2 {
		t.Errorf("want an error in row 2:\n%s", problems)
	}
}
