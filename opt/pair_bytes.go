package opt

import (
	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
)

// pairBytes sets op.Paired if op's DFA is too large to be packed, but its table stays small with a
// column for each pair of byte classes. Each step must wait for the step before it to load its
// state, so half as many steps take little more than half the time.
func pairBytes(op *match.Recognize) {
	states, classes := len(op.Recognizer.Next), len(op.Recognizer.Next[0])
	op.Paired = !op.Packed && states*classes*classes <= cost.PairTable
}
