package runner

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
	"github.com/rulegen/rulegen/runtime/trace"
)

// A Rule is one rule of a rule set, a row of a table, or an `otherwise`.
type Rule struct {
	Set       string `json:"set"`
	Label     string `json:"rule,omitempty"`
	File      string `json:"file"`
	Sheet     string `json:"sheet,omitempty"` // set only if the rules come from several sheets of File
	Line      int    `json:"line"`
	Otherwise bool   `json:"otherwise,omitempty"`

	text string // the set's name and the rule's source, which identify the rule across versions even if it moves
}

func (r *Rule) String() string {
	place := fmt.Sprintf("%s:%d", r.File, r.Line)
	if r.Sheet != "" {
		place += " of sheet " + r.Sheet
	}
	switch {
	case r.Otherwise:
		return place + " otherwise"
	case r.Label != "":
		return fmt.Sprintf("%s %q", place, r.Label)
	default:
		return place
	}
}

// listRules returns each rule and explicit `otherwise` of the rule sets in reached, in order.
// byFiring holds the same rules, keyed by the set and rule numbers that the running program reports
// when one fires.
func listRules(reached []ir.Callable) (rules []*Rule, byFiring map[trace.Firing]*Rule) {
	byFiring = map[trace.Firing]*Rule{}
	add := func(firing trace.Firing, rule *Rule, result ir.Expr) {
		rule.text = strings.Join(strings.Fields(rule.Set+" "+rule.text+" then "+result.Base().Text), " ")
		rules, byFiring[firing] = append(rules, rule), rule
	}
	for number, decl := range reached {
		set := probe.AsSet(decl)
		if set == nil {
			continue
		}
		for i, clause := range set.Clauses {
			rule := &Rule{Set: set.Name, Label: clause.Label, File: clause.Pos.File, Line: clause.Pos.Line, text: clause.When.Base().Text}
			if clause.Row != nil {
				rule.text, rule.Sheet = clause.Row.Text, clause.Row.Sheet
			}
			add(trace.Firing{Set: number, Rule: i}, rule, clause.Then)
		}
		if set.Otherwise != nil && set.Otherwise.Base().Pos != set.Pos { // an implicit `otherwise` has the set's position
			pos := set.Otherwise.Base().Pos
			add(trace.Firing{Set: number, Rule: -1}, &Rule{Set: set.Name, File: pos.File, Line: pos.Line, Otherwise: true}, set.Otherwise)
		}
	}
	dropSoleSheets(rules)
	return rules, byFiring
}

// dropSoleSheets clears Sheet in the rules of each workbook of which only one sheet is used.
func dropSoleSheets(rules []*Rule) {
	sheets, several := map[string]string{}, map[string]bool{}
	for _, rule := range rules {
		sheets[rule.File] = cmp.Or(sheets[rule.File], rule.Sheet)
		several[rule.File] = several[rule.File] || sheets[rule.File] != rule.Sheet
	}
	for _, rule := range rules {
		if !several[rule.File] {
			rule.Sheet = ""
		}
	}
}

// firedRules returns the rules that a reply reports as fired. An implicit `otherwise` is left out.
func (r *Runner) firedRules(reply driver.Reply) (rules []*Rule) {
	for _, firing := range reply.Fired {
		if rule := r.rules[firing]; rule != nil {
			rules = append(rules, rule)
		}
	}
	return rules
}

// Coverage counts how often each rule fired.
type Coverage struct {
	Inputs int     `json:"inputs"`
	Failed int     `json:"failed"` // how many of the inputs gave an error
	Counts []Count `json:"rules"`

	indexOf map[*Rule]int // into Counts
}

// A Count is a rule and how often it fired.
type Count struct {
	*Rule
	Fired int `json:"fired"`
}

// NewCoverage returns a count of 0 for each rule of r.
func (r *Runner) NewCoverage() *Coverage {
	c := &Coverage{Counts: make([]Count, len(r.Rules)), indexOf: map[*Rule]int{}}
	for i, rule := range r.Rules {
		c.Counts[i].Rule, c.indexOf[rule] = rule, i
	}
	return c
}

// Add counts one input, and the rules that fired for it.
func (c *Coverage) Add(answer Answer) {
	c.Inputs++
	if answer.Error != "" {
		c.Failed++
	}
	for _, rule := range answer.Fired {
		c.Counts[c.indexOf[rule]].Fired++
	}
}

// Never lists the rules that did not fire. An `otherwise` is never listed.
func (c *Coverage) Never() (rules []*Rule) {
	for _, count := range c.Counts {
		if count.Fired == 0 && !count.Otherwise {
			rules = append(rules, count.Rule)
		}
	}
	return rules
}
