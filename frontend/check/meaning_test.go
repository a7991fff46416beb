package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/frontend/check"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/ir"
)

// What such rules compute is tested in golden/language. This shows the steps that they become.
func TestMeaning(t *testing.T) {
	program, problems := check.Package(loadFolder(t, "meaning"))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	verify(t, program)
	var printed strings.Builder
	for _, decl := range program.Files[0].Decls {
		if regex, ok := decl.(*ir.Regex); ok {
			fmt.Fprintf(&printed, "regex %s = %q, inline %v, captured %v\n", regex.Name, regex.Pattern.Source, regex.Inline, regex.Captured)
		} else {
			fmt.Fprint(&printed, decl)
		}
	}
	harness.Golden(t, "testdata/meaning.golden", printed.String())
}

func TestPositionsHaveEnds(t *testing.T) {
	head := "rule 甲(乙 string) bool = " + strings.Repeat(`乙 == "丙丁戊" or `, 20)
	program, problems := checkSource(t, load.Standalone("p"), "\n"+head+`乙 == ""`)
	if program == nil {
		t.Fatal(problems)
	}
	terms := program.Files[0].Decls[0].(*ir.Rule).Body.(*ir.Logical).Terms
	want := ir.Pos{File: "made.rules", Line: 2, Start: int32(1 + len(head)), End: int32(1 + len(head+`乙 == ""`))}
	if got := terms[len(terms)-1].Base().Pos; got != want {
		t.Errorf("the last term is at %v, want %v", got, want)
	}
}

func TestTestsGetDistinctFunctionNames(t *testing.T) {
	program, problems := checkSource(t, load.Standalone("p"), `
		rule TestTaken() int = 1
		test "large order" {} test "Large, order!" {} test "main" {} test "" {} test "taken" {} test "大单" {} test "ß" {}`)
	if program == nil {
		t.Fatal(problems)
	}
	var names []string
	for _, decl := range program.Files[0].Decls[1:] {
		names = append(names, decl.(*ir.Test).FuncName)
	}
	const want = "TestLargeOrder TestLargeOrder_2 TestMainRules TestRules TestTaken_2 Test大单 Test_ß"
	if got := strings.Join(names, " "); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

// Each shape should cost about ten times as much at ten times the size.
func BenchmarkGrowth(b *testing.B) {
	repeat := func(n int, format string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return text.String()
	}
	shapes := []struct {
		name   string
		most   int
		source func(n int) string
	}{
		{"rules", 100_000, func(n int) string {
			return "ruleset R(a int, s string) first int {\n" + repeat(n, "when a > %d and s in [\"a\", \"b\"] then %d\n") + "otherwise 0 }"
		}},
		{"lets", 100_000, func(n int) string {
			return "ruleset R(a0 int) first int {\n" + repeat(n, "let a%[2]d = a%[1]d + 1\n") + "otherwise 0 }"
		}},
		{"calls", 100_000, func(n int) string { return "rule R0() int = 0\n" + repeat(n, "rule R%[2]d() int = R%[1]d()\n") }},
		{"shared list", 100_000, func(n int) string {
			return "const L = [" + repeat(n/2, "%d, %d, ") + "]\nruleset R(a int) all int {\n" + repeat(n, "when a + %d in L then %d\n") + "}"
		}},
		{"or on one line", 9_000, func(n int) string { return "rule R(a int) bool = " + repeat(n, "a + %d == %d or ") + "false" }},
		{"joined text", 9_000, func(n int) string { return "rule R() string = " + repeat(n, `"%d %d" + `) + `""` }},
	}
	for _, shape := range shapes {
		for _, n := range []int{shape.most / 10, shape.most} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				source := shape.source(n)
				for b.Loop() {
					if program, problems := checkSource(b, load.Standalone("p"), source); program == nil {
						b.Fatal(problems)
					}
				}
			})
		}
	}
}
