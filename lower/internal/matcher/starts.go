package matcher

import (
	"math"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// FilterFor returns the best filter that passes wherever one of some seqs of bytes starts, and
// the nanoseconds that it is expected to take for a byte of text, given those of one candidate.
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
