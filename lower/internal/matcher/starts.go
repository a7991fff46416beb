package matcher

import (
	"math"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// FilterFor returns the cheapest filter that accepts every position at which one of seqs begins, or
// nil if there is none. It also returns the estimated nanoseconds for each byte of text, given that
// each candidate costs candidateCost.
func FilterFor(seqs [][]pattern.ByteSet, candidateCost float64, switches ir.Switches) (best *match.Filter, cost float64) {
	prefixes := make([]prefix, len(seqs))
	for i, seq := range seqs {
		prefixes[i].sets = seq
	}
	cost = math.Inf(1)
	for _, filter := range (&planner{Switches: switches}).filters(prefixes, nil) {
		if own := scanCost(filter) + candidateCost*rate(filter); own < cost {
			best, cost = filter, own
		}
	}
	return best, cost
}
