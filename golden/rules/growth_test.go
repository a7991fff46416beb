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

// The size of the output stands for the time that it takes to write and to build.
func TestOutputGrowsNoFasterThanTheSource(t *testing.T) {
	t.Parallel()
	m := harness.New(t, map[string]string{"p/p.go": "package p\n"})
	for _, c := range []struct {
		name         string
		source       func(n int) string
		bytesPerItem int
	}{
		{"a chain of lets", func(n int) string {
			return "ruleset F(a int) first int {\nlet x0 = a > 0\n" + repeated(n, "let x%[1]d = a + %[1]d > 0 and x%[2]d\n") +
				fmt.Sprintf("when x%d then 1 otherwise 0 }", n)
		}, 500},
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
		generate(t, m, "p")
		if size := len(m.Read("p/p_rules.go")); size > items*c.bytesPerItem {
			t.Errorf("%s takes %d bytes for each of %d items", c.name, size/items, items)
		}
	}
}
