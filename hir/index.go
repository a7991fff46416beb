package hir

import (
	"go/types"

	"github.com/rulegen/rulegen/hir/index"
)

// A RuleIndex is the plan for a rule set's index, and the symbols of the generated tables.
type RuleIndex struct {
	Plan   *index.Index // nil if every rule is tried in turn
	Reason string       // why there is no index, if Plan is nil

	Table *Symbol
	Keys  []*Symbol // for each key of Plan, the table that gives its class, or nil if it needs none
	Scans []*Symbol // for each scan of Plan, the table of its literals

	// Results is a table with a row for each rule. A rule whose condition the index decides and
	// whose result is constant needs only its row, and no code. Results is nil if there is no such
	// rule.
	Results    *Symbol
	ResultType types.Type
	Rows       []Row
}

// Row is one rule's entry in the table of constant results of an indexed rule set; see [RuleIndex].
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
