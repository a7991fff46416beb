package regexset

import (
	"math"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// noFactors is the Cost of a pattern that has no usable literal factors: as much as verifying it at
// every byte.
const noFactors = cost.Verify

// chooseFactors sets the Factors and the Cost of each member. It picks the rarest literal factors
// such that every match contains one of them. For (?:GET|PUT) /\w+ it could pick the two factors
// "GET /" and "PUT /", each with the first character after it.
func chooseFactors(members []*match.Member, switches ir.Switches) {
	type option struct {
		instruction int
		pieces      []uint64
		rate        float64
		penalty     float64 // see [draft.penalty]
		isRun       bool    // see [draft.isRun]
	}
	options := make([][]option, len(members))
	sharers := map[uint64]int{} // for each piece of text, how many members contain it
	finder := newFactorFinder(!switches.Off[technique.SetFoldToASCII])
	for i, member := range members {
		finder.turnTo(member.Pattern.Program)
		own := map[uint64]bool{}
		for pc := range member.Pattern.Program {
			for _, d := range finder.factors(pc) {
				c := option{pc, d.pieces(), d.rate + d.scanRate(), d.penalty(len(members)), d.isRun()}
				options[i] = append(options[i], c)
				for _, piece := range c.pieces {
					own[piece] = true
				}
				// The short factor "tual" of one pattern is shared by another that has "tually".
				for length := 2; length < pieceLength && length <= d.fixedLength(); length++ {
					own[d.prefixKey(length)] = true
				}
			}
		}
		for piece := range own {
			sharers[piece]++
		}
	}
	// Text that many patterns contain, as " Build" in patterns for user agents, is probably common
	// in the input too. So a factor's price rises with the number of patterns that share it.
	const perShare, mostShared, manyPatterns = 0.05, 4e-3, 500
	perSharer := perShare / float64(max(len(members), manyPatterns))
	for i, member := range members {
		program := member.Pattern.Program
		rates, prices := make([]float64, len(program)), make([]float64, len(program))
		for _, c := range options[i] {
			fewest := len(members)
			if c.isRun {
				fewest = 1
			}
			for _, piece := range c.pieces {
				fewest = min(fewest, sharers[piece])
			}
			rates[c.instruction] += c.rate
			prices[c.instruction] += c.rate + c.penalty + min(perSharer*float64(fewest-1), mostShared)
			// The scan looks mainly at a factor's first bytes. So among factors that are otherwise equal,
			// one that begins with text of its own is better than one that begins "http://www.".
			const perSharedStart, mostStarts = 1e-11, 50
			prices[c.instruction] += float64(perSharedStart * float64(min(sharers[c.pieces[0]]-1, mostStarts)))
		}
		cutFactors(member, finder, rates, prices)
	}
}

// cutFactors sets the Factors and Cost of a member from the cheapest cut through its program. For
// each instruction, rates estimates how often its factors occur in text. prices adds to that a
// penalty for text that other patterns share.
func cutFactors(member *match.Member, finder *factorFinder, rates, prices []float64) {
	// Find the gaps, such as .*, by counting along the instructions. Their order is mostly the
	// order of reading. Where it is not, only speed suffers.
	const longGap = 16
	program := member.Pattern.Program
	// wideBefore[pc] counts the instructions before pc that accept nearly any character. A loop
	// over one counts as longGap.
	wideBefore := make([]int, len(program)+1)
	for pc, in := range program {
		wideBefore[pc+1] = wideBefore[pc]
		if in.Set.HasInvalid() && (in.Next < pc || program[in.Next].Op == pattern.Split && min(program[in.Next].Next, program[in.Next].Other) == pc) {
			wideBefore[pc+1] += longGap
		} else if in.Set.HasInvalid() {
			wideBefore[pc+1]++
		}
	}
	// A factor before a gap costs this many times more, because each verification must then read
	// across the gap.
	const crossing = 3
	for pc := range prices {
		if wideBefore[len(program)]-wideBefore[pc] >= longGap {
			prices[pc] *= crossing
		}
	}
	cut, ok := cheapestCut(program, prices, func(pc int) bool { return program[pc].Op == pattern.Match })
	if !ok {
		member.Cost = noFactors
		return
	}

	// Verifying a factor after a gap means reading back across the gap. So look for a second cut
	// before the gap, and verify only once the text has shown one of those factors too.
	afterGap, nearest := map[int]bool{}, math.MaxInt
	for _, pc := range cut {
		const trustInSharing = 0.05
		member.Cost += cost.Verify * (rates[pc] + trustInSharing*(prices[pc]-rates[pc]))
		if wideBefore[pc] >= longGap {
			afterGap[pc], nearest = true, min(nearest, wideBefore[pc])
		}
	}
	finder.turnTo(program)
	add := func(pc int, role match.Role) {
		for _, d := range finder.factors(pc) {
			member.Factors = append(member.Factors, finder.factor(&d, pc, role))
		}
	}
	if len(afterGap) > 0 {
		for pc := range prices {
			if wideBefore[pc]+longGap > nearest || rates[pc] > cost.RareFactor {
				prices[pc] = 0
			}
		}
		beforeGap, ok := cheapestCut(program, prices, func(pc int) bool { return afterGap[pc] })
		for _, pc := range beforeGap {
			add(pc, match.BeforeGap)
		}
		if !ok || slices.ContainsFunc(member.Factors, isUnhashable) {
			member.Factors, afterGap = nil, nil
		}
	}
	beforeGap := member.Factors
	member.Factors = nil
	for _, pc := range cut {
		if afterGap[pc] {
			add(pc, match.AfterGap)
		} else {
			add(pc, match.Ordinary)
		}
	}
	if !slowsScan(beforeGap, member.Factors) {
		member.Factors = append(member.Factors, beforeGap...)
		return
	}
	for i := range member.Factors {
		member.Factors[i].Role = match.Ordinary
	}
}

// slowsScan reports whether scanning for the factors before a gap costs more than it saves in
// verifying the others. In //.+:_authToken= the scan would stop at every "//", although a text seldom
// has ":_authToken=" to verify.
func slowsScan(beforeGap, others []match.Factor) bool {
	const short, long = 3, 8 // in fixed bytes
	return slices.ContainsFunc(beforeGap, func(w match.Factor) bool { return w.FixedLength() <= short }) &&
		!slices.ContainsFunc(others, func(w match.Factor) bool { return w.Role == match.AfterGap && w.FixedLength() < long })
}

// isUnhashable reports whether a factor begins with fewer than two fixed bytes, which is too few
// for the scan's hash table to tell it from others.
func isUnhashable(w match.Factor) bool { return w.FixedLength() < 2 }

// pieceLength is the number of fixed bytes by which the same text is recognized in two patterns.
const pieceLength = 5

// pieces returns keys by which the same text is recognized in the factors of other patterns: one
// for each run of pieceLength fixed bytes in d. A draft with no such run gets one key for all of it.
func (d *draft) pieces() (pieces []uint64) {
	var recent uint64
	run := 0
	for _, b := range d.bytes[:d.length] {
		run, recent = run+1, recent<<8|uint64(b.caseless)
		if !b.isFixed {
			run = 0
		}
		if run >= pieceLength {
			pieces = append(pieces, recent&(1<<(8*pieceLength)-1))
		}
	}
	if pieces == nil {
		return []uint64{d.prefixKey(min(d.length, hashedBytes))}
	}
	return pieces
}

// isRun reports whether d is long, but has no two fixed bytes in a row, as "[0-9a-f]{15} is. Other
// patterns that have it too are no sign that texts do.
func (d *draft) isRun() bool {
	for i := 1; i < d.length; i++ {
		if d.bytes[i-1].isFixed && d.bytes[i].isFixed {
			return false
		}
	}
	return d.length > hashedBytes
}

// prefixKey returns a key like those of pieces for the first length bytes of d, which are at most eight.
func (d *draft) prefixKey(length int) (key uint64) {
	for _, b := range d.bytes[:length] {
		key = key<<8 | uint64(b.caseless)
	}
	return key
}

// penalty returns what d adds to the price of its instruction for slowing down the whole scan of a set
// with the given number of patterns. It is in the units of d.rate.
func (d *draft) penalty(patterns int) float64 {
	// A few very short factors can keep the scan from taking longer strides. In a large set that counts
	// for less, as some of its patterns will have no longer ones to offer.
	const shortest, forShortest, smallSet, forCommonStart = 2, 3e-4, 200, 1e-5
	fixed := d.fixedLength()
	penalty := forShortest * smallSet / float64(max(patterns, smallSet)) / float64(int(1)<<(2*max(fixed-shortest, 0)))
	if fixed >= hashedBytes && commonStarts[d.prefixKey(hashedBytes)] {
		penalty += forCommonStart
	}
	return penalty
}

// commonStarts holds a key, as from prefixKey, for each run of hashedBytes bytes in [match.CommonText].
var commonStarts = func() map[uint64]bool {
	starts, key := map[uint64]bool{}, uint64(0)
	for _, b := range []byte(match.CommonText) {
		key = key<<8 | uint64(b&^0x20)
		starts[key] = true
	}
	return starts
}()

// scanRate estimates what d costs in the scan, by the false candidates that it causes. The result is
// in the units of d.rate, so that the two can be added.
func (d *draft) scanRate() float64 {
	const tableSize, candidatePerHit, anySymbol = 8192, 0.05, 32
	least, all := 1.0, 1.0
	for at := range match.Samples {
		share := 1.0 / tableSize
		for i := at; i < at+match.ShortestGram; i++ {
			if i < d.length {
				share *= float64(d.bytes[i].symbols)
			} else {
				share *= anySymbol
			}
		}
		least, all = min(least, share), all*min(share, 1)
	}
	fixed := d.fixedLength()
	if fixed < 2 {
		// unhashable is a penalty: such a factor is compared with the text at the candidates of
		// every other unhashable factor.
		const unhashable = 2e-5
		return unhashable + float64(candidatePerHit*all)
	}
	// Each further fixed byte helps the scan to take longer strides.
	const short = 4e-5
	return float64(candidatePerHit*(least-1.0/tableSize)) + short/float64(int(1)<<fixed)
}
