package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rulegen/rulegen/golden/harness"
	"github.com/rulegen/rulegen/hir/index"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower"
)

// TestUsualShapesAreIndexed has a set for each condition, in which # is the number of the rule.
func TestUsualShapesAreIndexed(t *testing.T) {
	conditions := []string{
		`# in e.Items`,
		`"key#" in e.Attrs`,
		`any(line.SKU == "sku#" for line in e.Lines)`,
		`Units(e) == #`,
		`any(item > # for item in e.Items) and e.Country == "#"`,
		`(e.Flag ? e.Amount : #) > 5 and e.Country == "#"`,
		`e.Amount * # > e.Count and e.Country == "#"`,
		`e.Amount % # == 0 and e.Country == "#"`,
	}
	source := preamble
	for i, condition := range conditions {
		source += fmt.Sprintf("ruleset Set%d(e *facts.Event) all int {\n", i)
		for rule := range 100 {
			source += "when " + strings.ReplaceAll(condition, "#", fmt.Sprint(rule+2)) + " then 1\n"
		}
		source += "}\n"
	}
	m := harness.New(t, map[string]string{"shapes/shapes.rules": source})
	m.Copy("facts", "testdata/facts")
	lowered := lower.Program(checked(t, m, "shapes"), ir.Switches{}).Code()
	for i, code := range lowered[len(lowered)-len(conditions):] { // the preamble's rules come first
		plan, reason := code.Index.Plan, code.Index.Reason
		if plan == nil {
			t.Errorf("%s: %s", conditions[i], reason)
		} else if slices.ContainsFunc(plan.Conjunctions, func(c index.Conjunction) bool { return len(c.Tests)+len(c.Needs) == 0 }) {
			t.Errorf("%s: a rule is tried for all facts", conditions[i])
		}
	}
}
