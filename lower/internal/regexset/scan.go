package regexset

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/internal/matcher"
	"github.com/rulegen/rulegen/lower/technique"
	"github.com/rulegen/rulegen/runtime/matching"
)

// chooseScan picks how the scan finds candidates, and assigns each factor to a bucket.
//
// The factors are sorted by how many fixed bytes they begin with, and cut into groups. The first few
// groups may go to a vector filter, because one very short factor would force a table of n-grams to
// look at every byte. For each layout of the table, the other groups are divided among its buckets
// in the cheapest way. The plan with the lowest estimated time wins.
func chooseScan(set *match.Set, switches ir.Switches) {
	groups, count := sortedGroups(set)
	if count == 0 {
		return
	}
	filters := filtersFor(groups, switches)
	best := scanPlan{time: math.Inf(1)}
	if all := filters[len(groups)]; all.filter != nil && !switches.Force[technique.SetBothScans] {
		best = scanPlan{time: all.time, filtered: len(groups)}
	}
	if best.filtered == 0 || !switches.Force[technique.SetFilter] {
		for _, layout := range layouts(count, switches) {
			if lookupTime(layout) < best.time {
				best = cheapestPlan(best, layout, groups, filters, switches)
			}
		}
	}
	set.Filter, set.Grams = filters[best.filtered].filter, best.layout
	for i, g := range groups {
		bucket, _ := slices.BinarySearch(best.ends, i+1)
		for _, w := range g.factors {
			w.Bucket = bucket
			if i < best.filtered {
				w.Bucket = min(matching.FirstFilterBucket+g.fixed, matching.Buckets-1)
			}
		}
	}
	chooseSubstitutes(set, groups[best.filtered:], switches)
}

// A scanPlan is one way to find the candidates for a sorted list of groups of factors.
type scanPlan struct {
	time     float64 // the estimated nanoseconds for each byte of text
	filtered int     // how many groups, from the first on, a vector filter finds
	layout   match.GramLayout
	ends     []int // for each bucket of the table, the index after its last group
}

// A group is some literal factors that begin with the same number of fixed bytes, and that stay
// together in one bucket.
type group struct {
	factors []*match.Factor
	fixed   int
	loads   [match.LongestGram + 1]load // by the length of an n-gram
}

// sortedGroups returns the factors of set in groups, those with the fewest fixed bytes first, and the
// number of factors.
func sortedGroups(set *match.Set) (groups []group, count int) {
	var byFixed [matching.FactorSize + 1][]*match.Factor
	for _, member := range set.Members {
		for i := range member.Factors {
			fixed := member.Factors[i].FixedLength()
			byFixed[fixed], count = append(byFixed[fixed], &member.Factors[i]), count+1
		}
	}
	const parts = 16 // no group has more than this part of all factors
	for fixed, factors := range byFixed {
		// Factors that begin alike share n-grams, and so cost less in one bucket than in two.
		key, size := func(w *match.Factor) float64 { return float64(w.Symbols(0)) }, count/parts+1
		if fixed == 0 && len(factors) <= maxUnhashable {
			// Any one of these may be too broad for the table, so the filter can take them one by one.
			key, size = func(w *match.Factor) float64 { return -w.Grams(0, match.LongestGram).Count() }, 1
		}
		slices.SortStableFunc(factors, func(a, b *match.Factor) int { return cmp.Compare(key(a), key(b)) })
		for some := range slices.Chunk(factors, size) {
			groups = append(groups, group{some, fixed, loadsOf(some)})
		}
	}
	return groups, count
}

// A timedFilter is a vector filter with its estimated nanoseconds for each byte of text.
type timedFilter struct {
	filter *match.Filter
	time   float64
}

// filtersFor returns, at index n, the best vector filter for the first n groups. Its time is
// infinite if there is none, and 0 at index 0, where none is needed.
func filtersFor(groups []group, switches ir.Switches) []timedFilter {
	filters := slices.Repeat([]timedFilter{{time: math.Inf(1)}}, len(groups)+1)
	filters[0].time = 0
	var rows []row
	for i, g := range groups {
		if len(rows)+len(g.factors) > cost.FewFactors || switches.Off[technique.SetFilter] {
			break
		}
		for _, w := range g.factors {
			rows = append(rows, rowOf(w))
		}
		if i+1 < len(groups) && len(rows) > cost.FewShortFactors {
			continue
		}
		if filter, time := matcher.FilterFor(rows, cost.FilterCandidate/cost.FilterSpeed, switches); filter != nil {
			filters[i+1] = timedFilter{filter, cost.FilterCall + float64(cost.FilterSpeed*time)}
		}
	}
	return filters
}

// layouts returns the layouts of the table of n-grams that are worth trying for count factors.
func layouts(count int, switches ir.Switches) (all []match.GramLayout) {
	// The table stays in proportion to the factors, which keeps the generated code so too.
	const leastBits, sizes, entriesPerFactor = 10, 5, 128
	largest := min(max(bits.Len(uint(entriesPerFactor*count)), leastBits), mostTableBits)
	for stride := matching.MaxStride; stride >= 1; stride /= 2 {
		for length := match.ShortestGram; length <= match.LongestGram; length++ {
			if !allows(switches, technique.SetStride, stride > 1) || stride > 1 && !allows(switches, technique.SetLongStride, stride > 2) ||
				!allows(switches, technique.SetLongGrams, length > match.ShortestGram) || stride == 1 && switches.Force[technique.SetLongStride] {
				continue
			}
			for tableBits := max(largest-sizes+1, leastBits); tableBits <= largest; tableBits++ {
				all = append(all, match.GramLayout{Length: length, Bits: tableBits, Stride: stride})
			}
		}
	}
	return all
}

// allows reports whether switches permit a plan that uses the named technique, if used is set, or
// one that does without it. The first needs the technique not to be switched off, and the second
// needs it not to be forced.
func allows(switches ir.Switches, name string, used bool) bool {
	if used {
		return !switches.Off[name]
	}
	return !switches.Force[name]
}

// cheapestPlan returns the cheapest plan with the given layout of the table, or best if that is
// cheaper still. It divides the groups among the buckets by dynamic programming.
func cheapestPlan(best scanPlan, layout match.GramLayout, groups []group, filters []timedFilter, switches ir.Switches) scanPlan {
	// rest[b][i] is the cheapest way to put the groups from i on into at most b buckets: the time
	// that their candidates take, and where the first of those buckets ends.
	type division struct {
		time float64
		end  int
	}
	buckets := layout.Buckets()
	rest := make([][]division, buckets+1)
	for b := range rest {
		rest[b] = append(slices.Repeat([]division{{time: math.Inf(1)}}, len(groups)), division{})
	}
	for i := len(groups) - 1; i >= 0; i-- {
		var sum load
		for end := i + 1; end <= len(groups); end++ {
			sum.add(&groups[end-1].loads[layout.Length])
			own := sum.candidateTime(layout, groups[i].fixed)
			for b := 1; b <= buckets; b++ {
				if time := own + rest[b-1][end].time; time < rest[b][i].time {
					rest[b][i] = division{time, end}
				}
			}
		}
	}
	canFilter := len(groups) > 1 && filters[1].filter != nil
	for filtered := range groups {
		time := lookupTime(layout) + filters[filtered].time + rest[buckets][filtered].time
		if time < best.time && (!canFilter || allows(switches, technique.SetBothScans, filtered > 0)) {
			best = scanPlan{time: time, filtered: filtered, layout: layout}
			for b, i := buckets, filtered; i < len(groups); b, i = b-1, rest[b][i].end {
				best.ends = append(best.ends, rest[b][i].end)
			}
		}
	}
	return best
}
