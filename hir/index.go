package hir

import (
	"go/types"

	"github.com/rulegen/rulegen/hir/index"
)

// RuleIndex says how a rule set finds the rules worth trying, and names the tables for that.
type RuleIndex struct {
	Plan   *index.Index // nil if every rule is tried in turn
	Reason string       // why, in that case

	Table *Symbol
	Keys  []*Symbol // for each key of Plan, the table that gives its class, or nil if it needs none
	Scans []*Symbol // for each scan of Plan, its literals

	// Results has a row for each rule. It is nil if every rule has code.
	Results    *Symbol
	ResultType types.Type
	Rows       []Row
}

// Row stands for one rule in the table of results.
type Row struct {
	Source string // the rule's place, label and condition
	Value  Expr   // nil if the rule has code
}

func (x *RuleIndex) String() string {
	if x.Plan == nil {
		return "The rules are tried in turn: " + x.Reason + "."
	}
	return "An index selects the rules to try, by\n" + x.Plan.String()
}
