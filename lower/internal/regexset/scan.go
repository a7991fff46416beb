package regexset

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/internal/matcher"
	"github.com/rulegen/rulegen/lower/technique"
)

// chooseScan picks the first step of the scan, and gives each factor its bucket.
func chooseScan(set *match.Set, switches ir.Switches) {
	var byFixedLength [match.Buckets][]*match.Factor
	var rows [][]pattern.ByteSet
	for _, member := range set.Members {
		for i := range member.Factors {
			w := &member.Factors[i]
			w.Bucket = max(w.FixedLength(), 1) - 1
			byFixedLength[w.Bucket], rows = append(byFixedLength[w.Bucket], w), append(rows, w.Bytes)
		}
	}
	if len(rows) == 0 {
		return
	}
	if len(rows) <= cost.FewFactors && !switches.Off[technique.SetFilter] {
		if filter, total := matcher.FilterFor(rows, cost.FalseCandidate, switches); filter != nil && (total < cost.GramLookup || switches.Force[technique.SetFilter]) {
			set.Filter = filter
			return
		}
	}

	least := math.Inf(1)
	for length := match.ShortGram; length <= match.LongGram; length++ {
		groups := intoBuckets(byFixedLength[:], length)
		// A table may be larger than the least that does, up to what the second-level cache holds with ease.
		const leastBits, cachedBits, entriesPerFactor = 10, 13, 4
		fewestBits := min(max(bits.Len(uint(entriesPerFactor*len(rows))), leastBits), match.MaxGramBits)
		for tableBits := fewestBits; tableBits <= match.MaxGramBits; tableBits++ {
			for stride := 1; stride <= 2; stride++ {
				if !allows(switches, technique.SetStride, stride == 2) || !allows(switches, technique.SetLongGrams, length == match.LongGram) {
					continue
				}
				total := cost.GramLookup / float64(stride) * (1 + 0.03*float64(tableBits-fewestBits) + 0.05*float64(max(tableBits-cachedBits, 0)))
				for _, g := range groups {
					total += cost.FalseCandidate * g.candidateRate(tableBits, stride)
				}
				if total < least {
					least, set.GramLength, set.GramBits, set.Stride = total, length, tableBits, stride
					for bucket, g := range groups {
						for _, w := range g.factors {
							w.Bucket = bucket
						}
					}
				}
			}
		}
	}
}

// allows reports whether switches permit a plan that uses the named technique or, if used is false, does without it.
func allows(switches ir.Switches, name string, used bool) bool {
	if used {
		return !switches.Off[name]
	}
	return !switches.Force[name]
}

// A bucket is factors that raise one candidate.
type bucket struct {
	factors []*match.Factor
	length  int        // of a gram
	grams   [4]float64 // how many the factors may have at each offset
	rates   [4]float64 // at which those are expected in text
}

func newBucket(factors []*match.Factor, length int) bucket {
	b := bucket{factors: factors, length: length}
	for _, w := range factors {
		for offset := range b.grams {
			b.grams[offset] += float64(w.Grams(offset, length))
			b.rates[offset] += rateOf(w.Bytes[min(offset, len(w.Bytes)):min(offset+length, len(w.Bytes))])
		}
	}
	return b
}

// rateOf guesses at what share of positions a row of bytes stands.
func rateOf(row []pattern.ByteSet) float64 {
	rate := 1.0
	for i, set := range row {
		rate *= atOffset(match.Frequency(set), i)
	}
	return rate
}

// intoBuckets gives one to the factors of each tightness, and spends the rest on halving the worst.
func intoBuckets(byFixedLength [][]*match.Factor, length int) (all []bucket) {
	for _, factors := range byFixedLength {
		if len(factors) > 0 {
			// Factors that begin alike stay together.
			factors = slices.Clone(factors)
			slices.SortStableFunc(factors, func(a, b *match.Factor) int { return cmp.Compare(a.Folded(0).First(), b.Folded(0).First()) })
			all = append(all, newBucket(factors, length))
		}
	}
	gain := func(b bucket) float64 {
		const usualBits = 14
		return b.candidateRate(usualBits, 2) * min(float64(len(b.factors)-1), 1)
	}
	for len(all) < match.Buckets {
		slices.SortStableFunc(all, func(a, b bucket) int { return cmp.Compare(gain(b), gain(a)) })
		worst := all[0].factors
		if len(worst) < 2 {
			break
		}
		all = slices.Replace(all, 0, 1, newBucket(worst[:len(worst)/2], length), newBucket(worst[len(worst)/2:], length))
	}
	return all
}

// candidateRate guesses at what share of positions the table raises a candidate for the bucket.
func (b bucket) candidateRate(tableBits, stride int) (rate float64) {
	const alike = 0.7 // texts seldom have all the words of the patterns' language
	for first := range stride {
		passing := 1.0
		for offset := first; offset < len(b.grams); offset += stride {
			passing *= 1 - math.Exp(-b.grams[offset]/math.Exp2(float64(tableBits))-alike*b.rates[offset])
		}
		rate += passing / float64(stride)
	}
	return rate
}
