package batch

import (
	"fmt"

	"github.com/rulegen/rulegen/frontend/sheet"
	"github.com/rulegen/rulegen/runtime/trace"
)

// A Description says what a batch needs to know about the rule or rule set that it runs.
// A built program holds it as JSON.
type Description struct {
	Name     string
	Params   int            // how many parameters there are
	Headings sheet.Headings // how to find the header of a sheet of facts
	Rules    []Listed       // the rules of every rule set in the package that an evaluation may reach
}

// A Listed is a rule together with the numbers that the running program reports when the rule fires.
type Listed struct {
	*Rule
	Firing trace.Firing
}

// A Rule is one rule of a rule set, a row of a table, or an `otherwise`.
type Rule struct {
	Set       string `json:"set"`
	Label     string `json:"rule,omitempty"`
	File      string `json:"file"`
	Sheet     string `json:"sheet,omitempty"` // set only if the rules come from several sheets of File
	Line      int    `json:"line"`
	Otherwise bool   `json:"otherwise,omitempty"`

	// Source has the set's name and the rule's text, which identify the rule across versions even if it moves.
	Source string `json:"-"`
}

func (r *Rule) String() string {
	place := trace.Place(r.File, r.Sheet, r.Line)
	switch {
	case r.Otherwise:
		return place + " otherwise"
	case r.Label != "":
		return fmt.Sprintf("%s %q", place, r.Label)
	default:
		return place
	}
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

// NewCoverage returns a count of 0 for each of d.Rules.
func (d *Description) NewCoverage() *Coverage {
	c := &Coverage{Counts: make([]Count, len(d.Rules)), indexOf: map[*Rule]int{}}
	for i, rule := range d.Rules {
		c.Counts[i].Rule, c.indexOf[rule.Rule] = rule.Rule, i
	}
	return c
}

// Add counts one input, and the rules that fired for it.
func (c *Coverage) Add(answer *Answer) {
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
