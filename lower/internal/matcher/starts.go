package matcher

import (
	"math"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// FilterFor returns the best filter that passes wherever one of some rows of bytes starts, and
// the nanoseconds that it is expected to take for a byte of text, given those of one candidate.
func FilterFor(rows [][]pattern.ByteSet, candidateCost float64, switches ir.Switches) (best *match.Filter, cost float64) {
	prefixes := make([]prefix, len(rows))
	for i, row := range rows {
		prefixes[i].sets = row
	}
	cost = math.Inf(1)
	for _, filter := range (&planner{Switches: switches}).filters(prefixes, nil) {
		if own := scanCost(filter) + candidateCost*rate(filter); own < cost {
			best, cost = filter, own
		}
	}
	return best, cost
}
