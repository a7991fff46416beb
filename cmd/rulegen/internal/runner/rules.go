package runner

import (
	"cmp"
	"fmt"
	"go/constant"
	"strings"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/runner/driver"
	"github.com/rulegen/rulegen/ir"
)

// A Rule is one rule of a rule set, a row of a table, or an `otherwise`.
type Rule struct {
	Set       string `json:"set"`
	Label     string `json:"rule,omitempty"`
	File      string `json:"file"`
	Sheet     string `json:"sheet,omitempty"` // if the rules come from several of that workbook
	Line      int    `json:"line"`
	Otherwise bool   `json:"otherwise,omitempty"`

	text string // tells it from others in any version, wherever it stands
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

type ruleIndex struct {
	byFiring map[driver.Firing]*Rule
	failing  map[string][]failure // by their place: Explain functions tell of no rule with an error
}

// A failure is a fail(…) in the result of a rule.
type failure struct {
	rule *Rule
	text string // "" if it is computed
}

func listRules(reached []ir.Callable) (rules []*Rule, _ ruleIndex) {
	index := ruleIndex{map[driver.Firing]*Rule{}, map[string][]failure{}}
	add := func(firing driver.Firing, rule *Rule, result ir.Expr) {
		rule.text = strings.Join(strings.Fields(rule.Set+" "+rule.text+" then "+result.Base().Text), " ")
		rules, index.byFiring[firing] = append(rules, rule), rule
		ir.Walk(result, func(e ir.Expr) {
			if call, ok := e.(*ir.Builtin); ok && call.Func == ir.FuncFail {
				f := failure{rule: rule}
				if text, ok := call.Args[0].(*ir.Const); ok {
					f.text = constant.StringVal(text.Value)
				}
				index.failing[call.Pos.String()] = append(index.failing[call.Pos.String()], f)
			}
		})
	}
	for number, decl := range reached {
		set := AsSet(decl)
		if set == nil {
			continue
		}
		for i, clause := range set.Clauses {
			rule := &Rule{Set: set.Name, Label: clause.Label, File: clause.Pos.File, Line: clause.Pos.Line, text: clause.When.Base().Text}
			if clause.Row != nil {
				rule.text, rule.Sheet = clause.Row.Text, clause.Row.Sheet
			}
			add(driver.Firing{Set: number, Rule: i}, rule, clause.Then)
		}
		if set.Otherwise != nil && set.Otherwise.Base().Pos != set.Pos { // where the checker's own stands
			pos := set.Otherwise.Base().Pos
			add(driver.Firing{Set: number, Rule: -1}, &Rule{Set: set.Name, File: pos.File, Line: pos.Line, Otherwise: true}, set.Otherwise)
		}
	}
	dropSoleSheets(rules)
	return rules, index
}

// dropSoleSheets leaves a rule its sheet only where its file does not tell.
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

func (x ruleIndex) fired(reply driver.Reply) (rules []*Rule) {
	for _, firing := range reply.Fired {
		if rule := x.byFiring[firing]; rule != nil {
			rules = append(rules, rule)
		}
	}
	place, _, _ := strings.Cut(reply.Error, ": ")
	for _, f := range x.failing[place] {
		if strings.HasSuffix(reply.Error, f.text) {
			return append(rules, f.rule)
		}
	}
	return rules
}

// Coverage counts how often each rule fired.
type Coverage struct {
	Inputs int     `json:"inputs"`
	Failed int     `json:"failed"` // of those
	Counts []Count `json:"rules"`

	places map[*Rule]int
}

// A Count is a rule and how often it fired.
type Count struct {
	*Rule
	Fired int `json:"fired"`
}

// NewCoverage returns a count of 0 for each rule of r.
func (r *Runner) NewCoverage() *Coverage {
	c := &Coverage{Counts: make([]Count, len(r.Rules)), places: map[*Rule]int{}}
	for i, rule := range r.Rules {
		c.Counts[i].Rule, c.places[rule] = rule, i
	}
	return c
}

// Add counts an answer.
func (c *Coverage) Add(answer Answer) {
	c.Inputs++
	if answer.Error != "" {
		c.Failed++
	}
	for _, rule := range answer.Fired {
		c.Counts[c.places[rule]].Fired++
	}
}

// Never lists the rules that did not fire. An `otherwise` is none of them.
func (c *Coverage) Never() (rules []*Rule) {
	for _, count := range c.Counts {
		if count.Fired == 0 && !count.Otherwise {
			rules = append(rules, count.Rule)
		}
	}
	return rules
}
