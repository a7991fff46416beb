package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
)

func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1, i)
	}
	return text.String()
}

func TestALongTestIsSplit(t *testing.T) {
	t.Parallel()
	m := harness.New(t, map[string]string{"p/p.go": "package p\n", "p/p.rules": `rule Next(n int) int = n + 1
flow Echo() { state main { listen { otherwise { say heard  goto main } } } }
test "long" {
` + repeated(60, "expect Next(%[2]d) == %[1]d\n") + "let n = Next(0)\nstart Echo()\nexpect n == 1\n" +
		repeated(30, "hear \"%[1]d\"\nexpect said == \"%[1]d\"\n") + "expect Next(1) == 3\n}"})
	m.Generate("p")
	if parts := strings.Count(m.Read("p/p_rules_test.go"), "\nfunc runTestLongPart"); parts < 3 {
		t.Errorf("the test has %d parts, want 3 or more", parts)
	}
	output, _ := m.TryGo("test", "./p")
	if strings.Count(output, "p.rules:") != 1 || !strings.Contains(output, "p.rules:127: expect Next(1) == 3") {
		t.Errorf("want the last line alone to fail:\n%s", output)
	}
}

// The size of the output stands for the time that it takes to write and to build.
func TestOutputGrowsNoFasterThanTheSource(t *testing.T) {
	t.Parallel()
	m := harness.New(t, map[string]string{"p/p.go": "package p\ntype Node struct{ Next *Node; Parts []Node; N int }\n"})
	for _, c := range []struct {
		name         string
		source       func(n int) string
		bytesPerItem int
	}{
		{"a chain of lets", func(n int) string {
			return "ruleset F(a int) first int {\nlet x0 = a > 0\n" + repeated(n, "let x%[1]d = a + %[1]d > 0 and x%[2]d\n") +
				fmt.Sprintf("when x%d then 1 otherwise 0 }", n)
		}, 500},
		{"a path of pointers", func(n int) string { return "rule F(a *Node) int = a" + strings.Repeat(".Next", n) + ".N" }, 350},
		{"a path of lists", func(n int) string { return "rule F(a Node) int = a" + strings.Repeat(".Parts[0]", n/2) + ".N" }, 350},
		{"a list of fractions", func(n int) string {
			return "rule F(a int) bool = a / 2 in [" + repeated(n, "%d.%d, ") + "]"
		}, 40},
		{"a list that many rules pass on", func(n int) string {
			return "const L = [" + repeated(n, `"%d %d", `) + "]\nrule Has(list []string) bool = true\n" +
				"ruleset F(a int) all int {\n" + repeated(n, "when Has(L) then a + %d + %d\n") + "}"
		}, 1000},
	} {
		const items = 500
		m.Write("p/p.rules", c.source(items))
		m.Generate("p")
		if size := len(m.Read("p/p_rules.go")); size > items*c.bytesPerItem {
			t.Errorf("%s takes %d bytes for each of %d items", c.name, size/items, items)
		}
	}
}

func TestNoFunctionIsMuchOver400Lines(t *testing.T) {
	t.Parallel()
	source := ""
	for i, set := range [][2]string{
		{"all int", "when o.A > o.B + %[1]d then %[2]d"},
		{"sum int", `when o.Next.Limits["k%[1]d"] * o.A > o.B then o.Next.A + %[2]d`},
		{"all float64", "when o.F * 1.%[1]d1 > o.G / o.F then round(o.F * %[2]d.15 / o.G, 2)"},
		{"sum float64", "when o.F - o.G > %[1]d then o.F * %[2]d.15"},
		{"sum decimal", "when o.A / 3 > o.B * 1.%[1]d1 then round(o.A * %[2]d.15 / o.B, 2)"},
		{"all int", "when o.A > o.B then round(o.A * %[1]d.%[2]d5)"},
		{"all int", "when any(n > %[1]d for n in o.List) then sum(n * %[2]d for n in o.List)"},
	} {
		source += fmt.Sprintf("ruleset S%d(o *O) %s {\n%s}\n", i, set[0], repeated(70, set[1]+"\n"))
	}
	source += "flow Long() {\nvar n = 0\nstate main {\nlet one = n + 1\n" +
		"n = one\n" + repeated(90, "n = n + %[1]d - %[2]d\n") + "say f\"{n}\"\nlisten {\n" +
		repeated(70, "case == \"%[1]d\" { n = n * %[1]d + %[2]d  say f\"{n}\" }\n") + "}\n}\n}\n" +
		"test \"long\" {\nstart Long()\nexpect said == \"91\"\nhear \"70\"\nexpect said == \"6439\"\n}\n"
	m := harness.New(t, map[string]string{"p/p.rules": source,
		"p/p.go": "package p\ntype O struct{ A, B int; F, G float64; Next *O; Limits map[string]int; List []int }\n"})
	m.Generate("p")
	for _, function := range strings.Split(m.Read("p/p_rules.go"), "\nfunc ")[1:] {
		body, _, _ := strings.Cut(function, "\n}\n")
		if lines := strings.Count(body, "\n"); lines > 420 {
			t.Errorf("%.60s has %d lines", function, lines)
		}
	}
	m.Go("test", "./p")
}
