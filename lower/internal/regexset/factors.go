package regexset

import (
	"math"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/runtime/matching"
)

const (
	// noFactors is the Cost of a pattern that has no usable literal factors: as much as verifying
	// it at every byte.
	noFactors = cost.Verify
	// maxFactors is the most literal factors that may start at one instruction.
	maxFactors = 12
)

// chooseFactors sets the Factors and the Cost of each member. It picks the rarest literal factors
// such that every match contains one of them. For (?:GET|PUT) /\w+ it could pick the two factors
// "GET /" and "PUT /", each with the first character after it.
func chooseFactors(members []*match.Member) {
	type option struct {
		instruction int
		pieces      []uint64
		rate        float64
	}
	options := make([][]option, len(members))
	sharers := map[uint64]int{} // for each piece of text, how many members contain it
	for i, member := range members {
		factorFinder, own := newFactorFinder(member.Pattern.Program), map[uint64]bool{}
		for pc := range member.Pattern.Program {
			for _, d := range factorFinder.factors(pc) {
				c := option{pc, d.pieces(), d.rate + d.scanRate()}
				options[i] = append(options[i], c)
				for _, piece := range c.pieces {
					own[piece] = true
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
			for _, piece := range c.pieces {
				fewest = min(fewest, sharers[piece])
			}
			rates[c.instruction] += c.rate
			prices[c.instruction] += c.rate + min(perSharer*float64(fewest-1), mostShared)
		}
		cutFactors(member, rates, prices)
	}
}

// cutFactors sets the Factors and Cost of a member from the cheapest cut through its program. For
// each instruction, rates estimates how often its factors occur in text. prices adds to that a
// penalty for text that other patterns share.
func cutFactors(member *match.Member, rates, prices []float64) {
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
	factorFinder := newFactorFinder(program)
	add := func(pc int, role match.Role) {
		for _, d := range factorFinder.factors(pc) {
			d.Role = role
			member.Factors = append(member.Factors, d.Factor)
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
	member.Factors = append(member.Factors, beforeGap...)
}

// isUnhashable reports whether a factor begins with fewer than two fixed bytes, which is too few
// for the scan's hash table to tell it from others.
func isUnhashable(w match.Factor) bool { return w.FixedLength() < 2 }

// pieces returns keys by which the same text is recognized in the factors of other patterns: one
// for each run of five fixed bytes in d. A draft with no such run gets one key for all its fixed
// bits.
func (d draft) pieces() (pieces []uint64) {
	const length = 5
	var recent uint64
	run := 0
	for i := range d.Bytes {
		folded := d.Folded(i)
		run++
		if folded.Len() > 1 {
			run = 0
		}
		recent = recent<<8 | uint64(folded.First())
		if run >= length {
			pieces = append(pieces, recent&(1<<(8*length)-1))
		}
	}
	if pieces == nil {
		_, value := d.Masked()
		return []uint64{value}
	}
	return pieces
}

// A draft is a literal factor under construction, which may still be extended by more characters.
type draft struct {
	match.Factor
	rate float64 // the estimated share of positions at which it occurs
	// next holds the instructions that may consume the character after the draft. It is nil if the
	// draft cannot be extended.
	next []int
}

// scanRate estimates the cost of the false candidates that d causes in the scan. The result is in
// the units of d.rate, so that the two can be added.
func (d draft) scanRate() float64 {
	const tableSize, candidatePerHit, lookups = 8192, 0.05, 4
	least, all := 1.0, 1.0
	for at := range lookups {
		share := float64(d.Grams(at, match.ShortGram)) / tableSize
		least, all = min(least, share), all*min(share, 1)
	}
	if d.FixedLength() < 2 {
		// unhashable is a penalty: such a factor is compared with the text at the candidates of
		// every other unhashable factor.
		const unhashable = 2e-5
		return unhashable + candidatePerHit*all
	}
	return candidatePerHit * (least - 1.0/tableSize)
}

// A factorFinder finds the literal factors that can start at each instruction of one program.
type factorFinder struct {
	program   pattern.Program
	sets      []int              // for each instruction, the number of its character set
	spellings map[int][]spelling // a cache for spell, by the number of the set
	followers map[int][]int
	closure   matching.Closure
}

// A spelling is the UTF-8 form of some characters of equal width: the set of bytes at each offset,
// and the frequency of each such set in text.
type spelling struct {
	bytes  []pattern.ByteSet
	shares []float64
}

func newFactorFinder(program pattern.Program) *factorFinder {
	_, sets := program.Sets()
	return &factorFinder{program, sets, map[int][]spelling{}, map[int][]int{}, program.Closure()}
}

// factors returns literal factors such that one of them begins wherever a match is at instruction
// pc. It starts from single characters, and keeps extending the most common factor. It returns nil
// if pc consumes nothing, or characters that are too common.
func (s *factorFinder) factors(pc int) []draft {
	in := s.program[pc]
	if in.Op != pattern.Consume || len(in.Set) == 0 || in.Set.HasInvalid() {
		return nil
	}
	if spellings := s.spell(pc); len(spellings) == 0 || spellings[0].shares[0] > cost.CommonFactorStart {
		return nil
	}
	drafts := s.grow(draft{Factor: match.Factor{Instruction: pc}, rate: 1, next: []int{pc}})
	for {
		commonest := -1
		for i, d := range drafts {
			if d.next != nil && (commonest < 0 || d.rate > drafts[commonest].rate) {
				commonest = i
			}
		}
		if commonest < 0 {
			return drafts
		}
		const rareEnough = 1e-6
		longer := s.grow(drafts[commonest])
		if len(longer) == 1 || len(longer) > 1 && drafts[commonest].rate > rareEnough && len(drafts)+len(longer) <= maxFactors {
			drafts = slices.Replace(drafts, commonest, commonest+1, longer...)
		} else {
			drafts[commonest].next = nil
		}
	}
}

// grow returns the ways to extend the unfinished literal d by one character: one draft for each
// distinct UTF-8 form of the characters that may follow it, cut to match.FactorSize bytes.
func (s *factorFinder) grow(d draft) (longer []draft) {
	for _, pc := range d.next {
		for _, spelling := range s.spell(pc) {
			fits := min(len(spelling.bytes), match.FactorSize-len(d.Bytes))
			child := draft{match.Factor{Instruction: d.Instruction, Bytes: slices.Concat(d.Bytes, spelling.bytes[:fits])}, d.rate, nil}
			for i, share := range spelling.shares[:fits] {
				child.rate *= atOffset(share, len(d.Bytes)+i)
			}
			if len(child.Bytes) < match.FactorSize {
				child.next = s.following(pc)
			}
			switch twin := slices.IndexFunc(longer, func(other draft) bool { return slices.Equal(other.Bytes, child.Bytes) }); {
			case twin < 0:
				longer = append(longer, child)
			case longer[twin].next == nil || child.next == nil:
				longer[twin].next = nil
			default:
				longer[twin].next = slices.Compact(slices.Sorted(slices.Values(slices.Concat(longer[twin].next, child.next))))
			}
		}
	}
	return longer
}

// atOffset estimates the chance that a byte follows offset known bytes of a factor, given its share
// of all text. The chance is higher than that share, because bytes that stand together in a pattern
// also do so in text more often than by chance.
func atOffset(share float64, offset int) float64 {
	if offset == 0 {
		return share
	}
	return math.Pow(share, 0.6)
}

// spell returns the UTF-8 forms of the characters that instruction pc consumes, each as a sequence
// of byte sets with their frequencies in text. It caches the result.
func (s *factorFinder) spell(pc int) []spelling {
	spellings, known := s.spellings[s.sets[pc]]
	if !known {
		for _, bytes := range encodings(s.program[pc].Set) {
			shares := make([]float64, len(bytes))
			for i, set := range bytes {
				shares[i] = match.Frequency(set)
			}
			spellings = append(spellings, spelling{bytes, shares})
		}
		s.spellings[s.sets[pc]] = spellings
	}
	return spellings
}

// encodings returns byte sequences that cover the UTF-8 forms of the members of set. In a small
// set, each member gets a sequence of its own, shared only with its other case, so that the factors
// keep fixed bytes for hashing.
func encodings(set pattern.Set) (rows [][]pattern.ByteSet) {
	const mostRows, caseBit = 4, 0x20
	texts, small := set.Texts(2 * mostRows)
	places := map[string]int{}
	for _, text := range texts {
		folded := []byte(text)
		folded[len(text)-1] &^= caseBit
		if _, known := places[string(folded)]; !known {
			places[string(folded)], rows = len(rows), append(rows, make([]pattern.ByteSet, len(text)))
		}
		row := rows[places[string(folded)]]
		for i := range row {
			row[i] = row[i].Union(pattern.OneByte(text[i]))
		}
	}
	if !small || len(rows) > mostRows {
		return set.Encodings()
	}
	return rows
}

// following returns the instructions that may consume the next character after instruction pc. It
// returns nil if a factor cannot be extended there: because the match may end, because the
// instructions are too many, or because one accepts invalid UTF-8.
func (s *factorFinder) following(pc int) (readers []int) {
	next := s.program[pc].Next
	if readers, known := s.followers[next]; known {
		return readers
	}
	s.followers[next] = nil
	s.closure.Reset()
	s.closure.Push(int32(next))
	// Taking every assertion to hold finds more followers than there are, which is safe.
	always := func(matching.Assertion) bool { return true }
	mostVisits := s.closure.Visits + 8*maxFactors
	for pc := s.closure.Next(always); pc >= 0; pc = s.closure.Next(always) {
		if in := s.program[pc]; in.Op == pattern.Match || in.Set.HasInvalid() || s.closure.Visits > mostVisits {
			return nil
		}
		readers = append(readers, int(pc))
	}
	s.followers[next] = readers
	return readers
}
