package index

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower"
)

// writeGuardedSets generates indexed rule sets in which an earlier condition keeps a map from being
// read or a string from being computed. Each set has that condition in a different place, such as
// left of an `and` or in an earlier rule. In the templates, # is the rule's number.
func writeGuardedSets(t *testing.T, m *harness.Module) {
	source := `import "strings"
rule Swollen(s string) string = strings.ReplaceAll(s, "A", s)
rule Is(o *Order, s string) bool = o.Ready and Swollen(o.Text) == s
`
	sets := []struct{ name, first, rule string }{
		{"Left", ``, `len(o.Text) < 10 and strings.ReplaceAll(o.Text, "A", o.Text) == "k#"`},
		{"Above", `when not o.Ready then -1`, `lower(o.Text) == "k#"`},
		{"Let", `let small = lower(o.Text)`, `o.Ready and small == "k#"`},
		{"Called", ``, `o.Ready and Swollen(o.Text) == "k#"`},
		{"Inside", ``, `Is(o, "k#")`},
		{"Choice", ``, `(o.Ready ? lower(o.Text) : "") == "k#"`},
		{"Joined", ``, `not (not o.Ready or o.Text + o.Text != "k#k#")`},
		{"AfterGo", `when lower(o.Text) == "y" then -1 when o.Advance() then -1`, `len(o.Text) < 10 and lower(o.Text) == "k#"`},
		{"Keys", ``, `o.Ready and "k#" in o.Flags`},
		{"Entry", `when not o.Ready then -1`, `(o.Flags["n"] ?? 0) == #`},
		{"Size", ``, `o.Ready and len(o.Flags) == #`},
	}
	for _, set := range sets {
		source += fmt.Sprintf("traced ruleset %s(o *Order) first int {\n%s\n", set.name, set.first)
		for rule := range 8 {
			source += strings.ReplaceAll("when "+set.rule+" then #\n", "#", fmt.Sprint(rule))
		}
		source += "otherwise -1\n}\n"
	}
	m.Copy("guarded", "testdata/guarded")
	m.Write("guarded/guarded.rules", source)
	m.GenerateWith("guarded", ir.Switches{Force: harness.Names(lower.RuleIndex)})
	if indexes := strings.Count(m.Read("guarded/guarded_rules.go"), "= ruleindex.Index{"); indexes != 2*len(sets) {
		t.Errorf("%d sets and their traced copies have %d indexes", len(sets), indexes)
	}
}
