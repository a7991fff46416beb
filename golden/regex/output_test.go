package regex

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/ir"
)

// TestUnreadResultsAreBlank checks that a result which is never read is assigned to _. staticcheck
// reports an unread variable, and vet does not.
func TestUnreadResultsAreBlank(t *testing.T) {
	m := harness.New(t, map[string]string{"all.rules": "regex r0 = `^\\d\\S{2}`\nregex r1 = `^(?:x*?y?)*z`\n"})
	m.Generate(".")
	for _, want := range []string{"_, n = regexR0NonspaceCharRanges.Skip(", "end, _ = regexR1DFA.Run("} {
		if !strings.Contains(m.Read("all_rules.go"), want) {
			t.Errorf("the output lacks %q", want)
		}
	}
}

// TestLargePatternsShareSmallFunctions generates two patterns that would each take thousands of
// lines as one function.
func TestLargePatternsShareSmallFunctions(t *testing.T) {
	const number = `(25[0-5]|2[0-4]\d|[01]?\d\d?)`
	address := func(name string) string { return "(?P<" + name + ">" + number + strings.Repeat(`\.`+number, 3) + ")" }
	var long, tokens []string
	for i := range 20 {
		long = append(long, address(fmt.Sprint("hop", i)))
	}
	for word := range strings.SplitSeq(wordList(90, 3), "|") {
		tokens = append(tokens, `(\b`+word+`\b)`)
	}
	m := harness.New(t, map[string]string{"all.rules": fmt.Sprintf("regex Route = %q\nregex Token = %q\n",
		strings.Join(long, ` > `), strings.Join(tokens, "|")+`|(\w+)`)})
	m.Generate(".")
	output := m.Read("all_rules.go")
	for function := range strings.SplitSeq(output, "\nfunc ") {
		body, _, _ := strings.Cut(function, "\n}\n")
		if lines := strings.Count(body, "\n"); lines > 420 {
			t.Errorf("%.30s has %d lines", body, lines)
		}
	}
	if n := strings.Count(output, "func regexRoutePart"); n > 8 {
		t.Errorf("80 equal numbers take %d functions", n)
	}
}

// TestSmallEditMakesSmallDiff adds a rule above all the others, and a line inside a set.
func TestSmallEditMakesSmallDiff(t *testing.T) {
	var source string
	for i := range 8 {
		source += fmt.Sprintf("regex R%d = `a%[1]d(b+|c)`\nrule F%[1]d(x int, s string) int = s matches `k%[1]d+` ? x * x : 0\n", i)
	}
	source += "ruleset S(x int) all int {\n\"a\": when x * 3 > 1 then 1\n// here\n\"b\": when x * 5 > 2 then 2\n}\n"
	m := harness.New(t, nil)
	lines := func(source string) []string {
		m.Write("all.rules", source)
		m.Generate(".")
		return strings.Split(m.Read("all_rules.go"), "\n")
	}
	before := lines(source)
	after := lines("rule First() int = 1\n" + strings.Replace(source, "// here", "// here\n// and here", 1))
	if changed := slices.DeleteFunc(before, func(line string) bool { return slices.Contains(after, line) }); len(changed) > 2 {
		t.Errorf("these lines changed:\n%s", strings.Join(changed, "\n"))
	}
}

// TestOutputStaysInProportion generates patterns whose code or tables could be
// thousands of times their size.
func TestOutputStaysInProportion(t *testing.T) {
	for _, c := range []struct{ pattern, strategy string }{
		{strings.Repeat(`(x`, 60) + strings.Repeat(`)+`, 60) + `,`, "DFA"},
		{strings.Repeat(`xyz`, 2000) + `[a-z][a-z][a-z]`, "straight-line code"},
	} {
		if got := lowered(t, c.pattern).Strategy.String(); got != c.strategy {
			t.Errorf("%.20q: the strategy is %s, want %s", c.pattern, got, c.strategy)
		}
	}
}

// TestGeneratedNamesAreShortAndTelling gives a regex and its group long names, and sets that have no name in English.
func TestGeneratedNamesAreShortAndTelling(t *testing.T) {
	const name, group = "AddressOfTheCustomerAtHomeOrAtWork", "the_name_that_stands_before_the_at_sign"
	m := harness.New(t, nil)
	m.Write("p/p.go", "package p\n")
	m.Write("p/a.rules", "regex "+name+" = `(?:(?P<"+group+">[a-z_]+[1-5]*?[^,;]+),)+[\\w.%+#-]+\\pL[\\d.]+`\n"+
		"regex Short = `[a-z_]+[1-5][^,]`\n")
	m.Generate("p")
	m.Vet()
	file, err := parser.ParseFile(token.NewFileSet(), "", m.Read("p/a_rules.go"), 0)
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for node := range ast.Preorder(file) {
		if id, ok := node.(*ast.Ident); ok {
			names[id.Name] = true
			if len(id.Name) > ir.MaxName {
				t.Errorf("%s has %d characters", id.Name, len(id.Name))
			}
		}
	}
	for _, want := range []string{"isLowerOrUnderscore", "isDigit1To5", "isNotComma", "regexAddressOfTheWorkIsDigitOrDot"} {
		if !names[want] {
			t.Errorf("no name is %s among %v", want, slices.Sorted(maps.Keys(names)))
		}
	}
}
