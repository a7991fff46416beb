package coverage_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/coverage"
	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir/cond"
)

// errorsOf returns the gaps and overlaps of rules, which may name the table t.csv.
func errorsOf(t *testing.T, rules, table string) diag.List {
	t.Helper()
	source := diag.NewSource("a.rules", []byte(rules))
	file, problems := syntax.Parse(source)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	pkg := load.Standalone("a", file)
	pkg.Inputs = map[string]*load.Input{"t.csv": {File: "t.csv", Name: "t.csv", Content: []byte(table)}}
	program, problems := check.Package(pkg)
	if problems.HasErrors() {
		t.Fatalf("%s\n%.2000s", problems, table)
	}
	return coverage.Check(program, []*diag.Source{source}, cond.Timelines{}, nil)
}

func TestWrittenRules(t *testing.T) {
	const unshown = "R needs an `otherwise`: could not tell whether its rules cover every case"
	for _, c := range []struct{ params, conditions, want string }{
		{"n int", "n < 18; n > 18", "gap n is 18"},
		{"n int", "n in 0..17; n in 18..65", "gap n is 66"},
		{"n int", "n <= 17; n >= 18", ""},
		{"n decimal", "n <= 17; n >= 18", "gap n is 17.1"},
		{"n decimal", "n <= 0.000001; n >= 0.000002", "gap n is 0.0000015"},
		{"n decimal", "n in [1, 2, 3, 4, 5.5]; n not in [1, 2, 3, 4, 5.5]", ""},
		{"n uint8", "n in 0..9; n in 10..255", ""},
		{"n int8", "n >= -127", "gap n is -128"},
		{"x float64", "x < 1; x >= 1", "gap x is NaN"},
		{"x float64", "x < 1; not (x < 1)", ""},
		{"x float32", "x <= 0.1; x >= 0.1", "overlap x is 0.1|gap x is NaN"},
		{"a, b float64", "a < b; a >= b", "gap a is 0 and b is NaN"},
		{"x float64", "x * 1.1 < 11; x > 10", "gap x is 10"},
		{"d date", `d < date("2026-03-01"); d > date("2026-03-01")`, "gap d is 2026-03-01"},
		{"t Tier", `t == "gold"; t == "plain"`, ""},
		{"t Tier", `t == "gold"`, `gap t is "plain"`},
		{"t Tier", `len(t) == 4; len(t) == 5`, unshown},
		{"s string", `s == "DE"; s == "AT"`, `gap s is "other"`},
		{"s string", `s contains "a"; s contains "b"; not (s contains "a" or s contains "b")`, `overlap s is "ab"`},
		{"s string", `s == ""; len(s) > 0`, unshown},
		{"s string", `s == ""; len(s) > 1`, `gap s is "x"`},
		{"s string", "len(s) / 2 < 1.25; len(s) / 2 > 1.75", `gap s is "xxx"`},
		{"n int", "true; true", "overlap "},
		{"s string", "s matches `^a+$`; s startsWith \"b\"; true", `overlap s is "a"`},
		{"a, b int", "a < b; a == b; a > b", ""},
		{"a, b int", "a < b; a > b", "gap a is 0 and b is 0"},
		{"n int", "n % 2 == 0; n % 2 == 1", "gap n is -1"},
		{"n int", "n / 1000 <= 0.5; n > 500", unshown},
		{"n int", "n / 1000 <= 0.5; n > 501", "gap n is 501"},
		{"n int", "10 div n > 0; n == 0; n != 0 and 10 div n <= 0", ""},
		{"o *Order", "o.tip == nil; o.tip != nil and o.tip > 0", "gap o.tip is 0"},
		{"o *Order", "o.tip != nil and o.tip > 0; o.tip != nil and o.tip <= 0", "gap o.tip is nil"},
		{"o *Order", "(o.tip ?? 0) > 0; o.tip == nil; o.tip != nil and o.tip <= 0", unshown},
		{"o Order", "len(o.items) == 0; len(o.items) > 0", ""},
		{"o Order", "count(i.grams > 0 for i in o.items) == 0; count(i.grams > 0 for i in o.items) > 0", ""},
		{"o Order", "sum(i.grams for i in o.items) < 500; sum(i.grams for i in o.items) > 500", "gap len(o.items) is 1 and o.items[0].grams is 500"},
		{"o Order", "len(o.items) == 0; any(i.grams > 0 for i in o.items)", "gap len(o.items) is 1 and o.items[0].grams is 0"},
		{"m map[string]int", `"a" in m and m["a"] > 1; "a" in m and m["a"] <= 1`, `gap m["a"] is absent`},
		{"tags []string", `"a" in tags; "b" in tags; "a" not in tags and "b" not in tags`, `overlap len(tags) is 2, tags[0] is "a" and tags[1] is "b"`},
		{"n int", "Large(n); not Large(n + 1)", "gap n is 99"},
		{"n int, f func(int) bool", "n < 5; f(n); n > 10", unshown},
	} {
		rules := `
type Tier in ["gold", "plain"]
type Item { grams int }
type Order { tip *int  items []Item }
rule Large(n int) bool = n >= 100
ruleset R(` + c.params + ") unique int {\n"
		for condition := range strings.SplitSeq(c.conditions, "; ") {
			rules += "when " + condition + " then 1\n"
		}
		var got []string
		for _, d := range errorsOf(t, rules+"}", "") {
			if _, facts, _ := strings.Cut(d.Message, " when "); d.Case != nil {
				got = append(got, []string{diag.Gap: "gap ", diag.Overlap: "overlap "}[d.Case.Fault]+facts)
			} else {
				message, _, _ := strings.Cut(d.Message, ", since")
				got = append(got, message)
			}
		}
		if got := strings.Join(got, "|"); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.conditions, got, c.want)
		}
	}
}

func TestMessagesOfATable(t *testing.T) {
	got := errorsOf(t, "ruleset Rate(grams int, zone string) unique int {\nlet kilos = grams / 1000\ntable \"t.csv\"\n}",
		"zone,kilos,then\nEU,<= 2,5\nEU,[2..5),7\nEU,> 5,9\nnot(EU),-,20\n").String()
	want := strings.ReplaceAll(`a.rules:1:1: no row of Rate holds when zone is "EU" and grams is 5000, so that kilos is 5
    ruleset Rate(grams int, zone string) unique int {
    ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
    hint: add a row for that case, or end the rule set with: otherwise VALUE
t.csv:3: note: row 3 comes close
    EU | [2..5) | 7
t.csv:4: note: row 4 comes close
    EU | > 5 | 9
t.csv:3: row 2 and row 3 both hold when zone is "EU" and grams is 2000, so that kilos is 2
    EU | [2..5) | 7
    hint: in Rate, which is 'unique', only one may: narrow one of them, or make it 'first' to let the higher one win
t.csv:2: note: row 2 is here
    EU | <= 2 | 5
`, "'", "`")
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

// TestLargeTable has more rows than could be compared in pairs within the cap.
func TestLargeTable(t *testing.T) {
	band := func(i, last int) string {
		if i == last {
			return fmt.Sprint(">= ", i*10)
		}
		return fmt.Sprintf("[%d..%d)", i*10, i*10+10)
	}
	var rows []string
	for i := range 10_000 {
		rows = append(rows, fmt.Sprintf("%s,%s,%s,1\n", band(i/500, 19), band(i/25%20, 19), band(i%25, 24)))
	}
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	rows[slices.Index(rows, "[30..40),[50..60),[70..80),1\n")] = "[30..40),[50..60),[71..80],1\n"
	var got []string
	for _, d := range errorsOf(t, `ruleset R(a, b, c uint) unique int { table "t.csv" }`, "a,b,c,then\n"+strings.Join(rows, "")) {
		got = append(got, fmt.Sprint(d.Case.Facts))
	}
	if want := []string{"[{a 30} {b 50} {c 80}]", "[{a 30} {b 50} {c 70}]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// TestCap asks for the proof that 13 pigeons do not fit in 12 holes, which takes too long.
func TestCap(t *testing.T) {
	var params []string
	var rules string
	for i := range 13 {
		params = append(params, fmt.Sprint("p", i))
		rules += fmt.Sprintf("when p%d >= 12 then 1\n", i)
		for j := range i * 12 {
			rules += fmt.Sprintf("when p%d == %d and p%d == %[2]d then 1\n", i, j%12, j/12)
		}
	}
	got := errorsOf(t, "ruleset R("+strings.Join(params, ", ")+" uint) first int {\n"+rules+"}", "")
	if len(got) != 1 || !strings.HasSuffix(got[0].Message, "they are too complex") {
		t.Errorf("got %s", got)
	}
}

func TestGapOfAGridNamesItsEmptyCell(t *testing.T) {
	for grid, want := range map[string]string{
		"grams \\ zone,EU,not(EU)\n<= 500,1,2\n> 500,3,\n":              "cell C3 has no result",
		"zone \\ kilos,<= 2,> 2\nEU,1,-\nUS,3,4\n\"not(EU, US)\",5,6\n": "cell C2 has no result",
		"grams \\ zone,EU,not(EU)\n< 500,1,2\n> 500,3,4\n":              "no cell of Rate holds when grams is 500",
	} {
		got := errorsOf(t, "ruleset Rate(grams int, zone string) unique int {\nlet kilos = grams / 1000\ntable \"t.csv\"\n}", grid).String()
		if !strings.Contains(got, want) {
			t.Errorf("want %q, got\n%s", want, got)
		}
	}
}
