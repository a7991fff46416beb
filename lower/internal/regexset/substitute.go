package regexset

import (
	"math"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/internal/matcher"
	"github.com/rulegen/rulegen/lower/technique"
	"github.com/rulegen/rulegen/runtime/matching"
)

// chooseSubstitutes gives set the vector filters that may stand in for its table of n-grams, if the
// factors in groups, which the table finds, are few enough. See [matching.Substitute].
func chooseSubstitutes(set *match.Set, groups []group, switches ir.Switches) {
	var clusters []cluster
	for _, g := range groups {
		for _, w := range g.factors {
			clusters = append(clusters, cluster{rowOf(w), 1 << w.Bucket})
		}
	}
	if len(clusters) == 0 || switches.Off[technique.SetSubstitute] {
		return
	}
	perFilter, shortestText := cost.FactorsPerSubstitute, cost.SubstituteText
	if switches.Force[technique.SetSubstitute] {
		perFilter, shortestText = 1, 0
	}
	// One filter takes at most as long as the table does at its greatest stride.
	count := min((len(clusters)+perFilter-1)/perFilter, matching.MaxStride/set.Grams.Stride)
	if len(clusters) > 2*count*cost.FactorsPerSubstitute {
		return
	}
	var substitutes []match.Substitute
	for some := range slices.Chunk(merged(clusters, count*match.TeddyBuckets), match.TeddyBuckets) {
		var rows []row
		var substitute match.Substitute
		for _, c := range some {
			rows, substitute.Buckets = append(rows, c.row), substitute.Buckets|c.buckets
		}
		if substitute.Filter, _ = matcher.FilterFor(rows, cost.SubstituteCandidate/cost.FilterSpeed, switches); substitute.Filter == nil {
			return
		}
		substitutes = append(substitutes, substitute)
	}
	set.Substitutes, set.SubstitutesFrom = substitutes, shortestText
}

// A row holds the bytes that some literal factors can have at each offset.
type row = []pattern.ByteSet

// rowOf returns the row of one factor. The scan pads the text, so a filter may look past the end of a
// short factor, where any byte can stand.
func rowOf(w *match.Factor) row {
	return slices.Concat(w.Bytes, slices.Repeat(row{pattern.ByteSet{}.Not()}, matching.FactorSize-len(w.Bytes)))
}

// A cluster is some factors that share a bucket of a Teddy filter.
type cluster struct {
	row     row
	buckets uint16 // a bit for each bucket of the table of n-grams that they come from
}

// merged merges clusters, in place, until at most count are left. Each step merges the two that add the
// fewest candidates. So "sk_live" joins "rk_live", and "AKIA" joins "AIza", whereas "secret" keeps a
// bucket to itself for as long as it can.
func merged(clusters []cluster, count int) []cluster {
	// rates[i][j], for j <= i, is the passRate of clusters i and j together.
	rates := make([][]float64, len(clusters))
	for i := range clusters {
		for j := range i + 1 {
			rates[i] = append(rates[i], passRate(clusters[i].row, clusters[j].row))
		}
	}
	for len(clusters) > count {
		kept, dropped, least := 0, 0, math.Inf(1)
		for i := range clusters {
			for j := range i {
				if added := rates[i][j] - rates[i][i] - rates[j][j]; added < least {
					kept, dropped, least = j, i, added
				}
			}
		}
		for offset, set := range clusters[dropped].row {
			clusters[kept].row[offset] = clusters[kept].row[offset].Union(set)
		}
		clusters[kept].buckets |= clusters[dropped].buckets
		clusters, rates = slices.Delete(clusters, dropped, dropped+1), slices.Delete(rates, dropped, dropped+1)
		for i := range clusters {
			if i >= dropped {
				rates[i] = slices.Delete(rates[i], dropped, dropped+1)
			}
			rates[max(i, kept)][min(i, kept)] = passRate(clusters[i].row, clusters[kept].row)
		}
	}
	return clusters
}

// passRate estimates the share of a text's positions that pass a Teddy bucket with the rows a and b.
func passRate(a, b row) float64 {
	rate := 1.0
	for offset := range match.TeddyProbes {
		// The filter tests the two halves of a byte apart, and so passes any pairing of them.
		var halves match.Nibbles
		for c := range a[offset].Union(b[offset]).All() {
			halves.Low[c&15], halves.High[c>>4] = 1, 1
		}
		rate = float64(rate * match.Frequency(halves.Members(1)))
	}
	return rate
}
