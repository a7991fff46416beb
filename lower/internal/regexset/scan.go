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

// chooseScan picks how the scan finds candidates: by a vector filter if the factors are few, and
// otherwise by the table of n-grams with the lowest estimated cost. It also assigns each factor to
// a bucket.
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
		// Try each size of table from the smallest that holds the factors. A larger table gives
		// fewer false candidates, but misses the cache more often.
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

// allows reports whether switches permit a plan that uses the named technique, if used is set, or
// one that does without it. The first needs the technique not to be switched off, and the second
// needs it not to be forced.
func allows(switches ir.Switches, name string, used bool) bool {
	if used {
		return !switches.Off[name]
	}
	return !switches.Force[name]
}

// A bucket is a group of factors that share one bit in the table of n-grams, so that a candidate
// for one is a candidate for all.
type bucket struct {
	factors []*match.Factor
	length  int        // the bytes in an n-gram
	grams   [4]float64 // how many n-grams the factors can have at each offset
	rates   [4]float64 // the estimated frequency of those n-grams in text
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

// rateOf estimates the share of a text's positions at which a sequence of byte sets occurs.
func rateOf(row []pattern.ByteSet) float64 {
	rate := 1.0
	for i, set := range row {
		rate *= atOffset(match.Frequency(set), i)
	}
	return rate
}

// intoBuckets divides the factors into buckets. Factors with the same number of fixed bytes start
// in one bucket. While buckets are left over, the bucket that causes the most candidates is split
// in half.
func intoBuckets(byFixedLength [][]*match.Factor, length int) (all []bucket) {
	for _, factors := range byFixedLength {
		if len(factors) > 0 {
			// Sort by first byte, so that splitting a bucket keeps similar factors together.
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

// candidateRate estimates the share of a text's positions that a table with 1<<tableBits entries
// reports as candidates for the bucket.
func (b bucket) candidateRate(tableBits, stride int) (rate float64) {
	const alike = 0.7 // a discount, as a text seldom has all the words of its patterns
	for first := range stride {
		passing := 1.0
		for offset := first; offset < len(b.grams); offset += stride {
			passing *= 1 - math.Exp(-b.grams[offset]/math.Exp2(float64(tableBits))-alike*b.rates[offset])
		}
		rate += passing / float64(stride)
	}
	return rate
}
