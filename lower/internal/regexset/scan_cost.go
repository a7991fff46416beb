package regexset

// This file estimates the time that a table of n-grams takes. A plan must not depend on the machine
// that generates it. So the estimates avoid math.Exp and math.Pow, whose last digits vary, and wrap
// a product in float64() before adding to it, which stops the compiler from fusing the two.

import (
	"math"
	"math/bits"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/runtime/matching"
)

const (
	// lead is the most bytes by which a factor's first sample can begin before the factor.
	lead = matching.MaxStride - 1
	// sampleOffsets is the number of offsets, from -lead on, at which a sample of a factor can begin.
	sampleOffsets = match.Samples * matching.MaxStride
	// hashedBytes is the most bytes of a factor that decide its slot in the scan's hash table.
	hashedBytes = 8
	// mostTableBits is the most bits in the index of a table of n-grams.
	mostTableBits = 16
)

// A load sums up what some literal factors put into a table of n-grams of one length.
type load struct {
	factors float64
	// For each offset from -lead on, grams counts the n-grams that the factors can have there, and
	// rates estimates the share of a text's positions at which one of those n-grams stands.
	grams, rates [sampleOffsets]float64
	// prefixRates[n] estimates how many of the factors agree with a position in their first n bytes.
	prefixRates [hashedBytes + 1]float64
}

func (l *load) add(other *load) {
	l.factors += other.factors
	for i := range l.grams {
		l.grams[i] += other.grams[i]
		l.rates[i] += other.rates[i]
	}
	for i := range l.prefixRates {
		l.prefixRates[i] += other.prefixRates[i]
	}
}

// loadsOf returns the load of factors for each length of an n-gram.
func loadsOf(factors []*match.Factor) (loads [match.LongestGram + 1]load) {
	// Factors such as ghp_\w{36} and gho_\w{36} have large sets of n-grams in common, which count once.
	type sample struct {
		offset int
		grams  match.Grams
	}
	seen := map[sample]bool{}
	for _, w := range factors {
		// For each offset from -lead on: how many symbols can stand there, their share of all text,
		// and their chance after a known byte.
		var symbols, shares, chances [sampleOffsets + match.LongestGram]float64
		for i := range symbols {
			symbols[i], shares[i], chances[i] = float64(bits.OnesCount32(w.Symbols(i-lead))), 1, 1
			if lead <= i && i-lead < len(w.Bytes) {
				shares[i] = symbolShare(w.Bytes[i-lead])
				chances[i] = shares[i]
				if i > lead && w.Bytes[i-lead-1].Len() <= 2 {
					chances[i] = afterKnownByte(shares[i])
				}
			}
		}
		discount := 1.0
		if !isUnhashable(*w) {
			discount = 0.3 // a text seldom has all the words of its patterns
		}
		for offset := range sampleOffsets {
			grams, rate := symbols[offset], discount*shares[offset]
			for length := 2; length <= match.LongestGram; length++ {
				grams, rate = float64(grams*symbols[offset+length-1]), float64(rate*chances[offset+length-1])
				if length < match.ShortestGram {
					continue
				}
				if 1 < grams && grams < 1<<mostTableBits {
					s := sample{offset, w.Grams(offset-lead, length)}
					if seen[s] {
						continue
					}
					seen[s] = true
				}
				loads[length].grams[offset] += grams
				loads[length].rates[offset] += rate
			}
		}
		for length := range loads {
			loads[length].factors++
			loads[length].prefixRates[0]++
			for n, rate := 1, shares[lead]; n <= hashedBytes; n, rate = n+1, float64(rate*chances[lead+n]) {
				loads[length].prefixRates[n] += rate
			}
		}
	}
	return loads
}

// symbolShare estimates the share of a text's bytes that a table of n-grams cannot tell from those
// in set, as it keeps only the low five bits of each.
func symbolShare(set pattern.ByteSet) float64 {
	for i := 0; i < len(set); i += 2 { // the two words for ASCII, and then the two for other bytes
		both := set[i] | set[i+1]
		both |= bits.RotateLeft64(both, 32)
		set[i] = both
		if i == 0 {
			set[1] = both
		}
	}
	return match.Frequency(set)
}

// afterKnownByte estimates the chance that a byte of a factor follows the byte before it, given its
// share of all text. The chance is higher than that share, because bytes that stand together in a
// pattern also do so in text more often than by chance.
func afterKnownByte(share float64) float64 {
	half := math.Sqrt(share)
	sixteenth := math.Sqrt(math.Sqrt(math.Sqrt(half)))
	return half * sixteenth * math.Sqrt(sixteenth) // share to the power of 0.6, nearly
}

// lookupTime estimates the nanoseconds for each byte of text that looking up its samples takes. A
// larger table misses the first-level cache more often.
func lookupTime(layout match.GramLayout) float64 {
	const cachedBits, perBit, perUncachedBit = 13, 0.02, 0.02
	slowdown := 1 + float64(perBit*float64(layout.Bits-cachedBits)) + float64(perUncachedBit*float64(max(layout.Bits-cachedBits, 0)))
	return cost.GramLookup * slowdown / float64(layout.Stride)
}

// candidateTime estimates the nanoseconds for each byte of text that go into the candidates of a
// bucket with load l, whose factors all begin with at least fixed fixed bytes.
func (l *load) candidateTime(layout match.GramLayout, fixed int) float64 {
	size, candidates := float64(int(1)<<layout.Bits), 0.0
	// If a sample really is one of the lane's n-grams, the next sample often continues the same word.
	// continues is that chance, which falls with each new byte.
	continues := [...]float64{1: 0.3, 2: 0.15, 4: 0.05}[layout.Stride]
	for phase := range layout.Stride {
		passing, genuine := 1.0, 0.0
		for k := range match.Samples {
			offset := lead - phase + k*layout.Stride
			if l.grams[offset] > float64(layout.MostGrams()) {
				continue
			}
			x := l.grams[offset]/size + l.rates[offset]
			chance := 1 - 1/(1+x+float64(x*x)/2) // nearly 1-exp(-x)
			passing *= chance + float64((1-chance)*continues*genuine)
			genuine = l.rates[offset] / x
		}
		candidates += passing / float64(layout.Stride)
	}
	compared := min(float64(candidates*l.factors), l.prefixRates[min(fixed, hashedBytes)])
	return float64(cost.FalseCandidate*candidates) + float64(cost.CompareFactor*compared)
}
