package matcher

import (
	"math"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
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
	filters := (&planner{Switches: switches}).filters(prefixes, nil)
	if !switches.Off[technique.RunFilter] {
		filters = append(filters, commonRuns(seqs)...)
	}
	for _, filter := range filters {
		if own := scanCost(filter) + candidateCost*rate(filter); own < cost {
			best, cost = filter, own
		}
	}
	return best, cost
}

// commonRuns returns filters for a run of 8 bytes and of 16 from one set, which accept the start of
// each of seqs. It leaves out a filter that is longer than one of seqs, or whose set is common.
func commonRuns(seqs [][]pattern.ByteSet) (filters []*match.Filter) {
	for _, length := range []int{8, 16} {
		var bytes pattern.ByteSet
		for _, seq := range seqs {
			if len(seq) < length {
				return filters
			}
			for _, set := range seq[:length] {
				bytes = bytes.Union(set)
			}
		}
		if match.Frequency(bytes) <= cost.CommonFactorStart {
			filters = append(filters, &match.Filter{Kind: match.RunFilter, Length: length, Probes: []match.Probe{{Bytes: bytes}}})
		}
	}
	return filters
}
