package runner

import (
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/batch"
	"github.com/rulegen/rulegen/frontend/table"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
	"github.com/rulegen/rulegen/runtime/trace"
)

// describe returns what package batch needs to know about a rule or rule set.
func describe(entry ir.Callable) *batch.Description {
	params := entry.Sig().Params
	return &batch.Description{Name: entry.Head().Name, Params: len(params), Headings: table.Headings(params), Rules: listRules(probe.Reached(entry))}
}

// listRules returns each rule and explicit `otherwise` of the rule sets in reached, in order.
func listRules(reached []ir.Callable) (rules []batch.Listed) {
	add := func(firing trace.Firing, rule *Rule, source string, result ir.Expr) {
		rule.Source = strings.Join(strings.Fields(rule.Set+" "+source+" then "+result.Base().Text), " ")
		rules = append(rules, batch.Listed{Rule: rule, Firing: firing})
	}
	sheets := probe.SheetNames(reached)
	for number, decl := range reached {
		set := probe.AsSet(decl)
		if set == nil {
			continue
		}
		for i, clause := range set.Clauses {
			rule := &Rule{Set: set.Name, Label: clause.Label, File: clause.Pos.File, Line: clause.Pos.Line}
			source := clause.When.Base().Text
			if clause.Row != nil {
				source, rule.Sheet = clause.Row.Text, sheets[clause.Row]
			}
			add(trace.Firing{Set: number, Rule: i}, rule, source, clause.Then)
		}
		if set.Otherwise != nil && set.Otherwise.Base().Pos != set.Pos { // an implicit `otherwise` has the set's position
			pos := set.Otherwise.Base().Pos
			add(trace.Firing{Set: number, Rule: -1}, &Rule{Set: set.Name, File: pos.File, Line: pos.Line, Otherwise: true}, "", set.Otherwise)
		}
	}
	return rules
}
