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
	// noFactors is the cost of a pattern that can match without passing any.
	noFactors = cost.Verify
	// maxFactors is how many factors one instruction may have.
	maxFactors = 12
)

// chooseFactors gives each member the rarest factors that all its matches pass through, and their cost.
func chooseFactors(members []*match.Member) {
	type option struct {
		instruction int
		pieces      []uint64
		rate        float64
	}
	options := make([][]option, len(members))
	sharers := map[uint64]int{} // how many members hold each piece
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
	// What many patterns hold, as " Build" in those for user agents, is taken to be in many texts.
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

// cutFactors gives a member the factors of the cut with the least price. The rates are by instruction,
// and so are the prices, which add what other patterns suggest.
func cutFactors(member *match.Member, rates, prices []float64) {
	// Instructions mostly come in the order of reading, and only speed depends on that.
	const longGap = 16
	program := member.Pattern.Program
	wideBefore := make([]int, len(program)+1) // characters of nearly any kind
	for pc, in := range program {
		wideBefore[pc+1] = wideBefore[pc]
		if in.Set.HasInvalid() && (in.Next < pc || program[in.Next].Op == pattern.Split && min(program[in.Next].Next, program[in.Next].Other) == pc) {
			wideBefore[pc+1] += longGap
		} else if in.Set.HasInvalid() {
			wideBefore[pc+1]++
		}
	}
	const crossing = 3 // before a gap, every hit has that to cross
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

	// A hit after a gap is worth verifying only if the text has had what stands before the gap.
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

// isUnhashable reports whether too few of a factor's first bytes are fixed for a hash to find it.
func isUnhashable(w match.Factor) bool { return w.FixedLength() < 2 }

// pieces returns what another pattern's factor may have in common with d: each five fixed
// bytes in a row or, with none, all that it fixes.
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

// A draft is a factor that may yet grow.
type draft struct {
	match.Factor
	rate float64 // at which it is expected in text
	next []int   // the instructions that may read the character after it; nil if it cannot grow
}

// scanRate is what the scan's false candidates for the factor add to its rate.
func (d draft) scanRate() float64 {
	const tableSize, candidatePerHit, lookups = 8192, 0.05, 4
	least, all := 1.0, 1.0
	for at := range lookups {
		share := float64(d.Grams(at, match.ShortGram)) / tableSize
		least, all = min(least, share), all*min(share, 1)
	}
	if d.FixedLength() < 2 {
		const unhashable = 2e-5 // it is tried at the hits of every other unhashable one
		return unhashable + candidatePerHit*all
	}
	return candidatePerHit * (least - 1.0/tableSize)
}

// A factorFinder finds the factors of one program.
type factorFinder struct {
	program   pattern.Program
	sets      []int              // the number of the set of each instruction
	spellings map[int][]spelling // by that number
	followers map[int][]int
	closure   matching.Closure
}

// A spelling is the bytes of those members of a set that have one width.
type spelling struct {
	bytes  []pattern.ByteSet
	shares []float64
}

func newFactorFinder(program pattern.Program) *factorFinder {
	_, sets := program.Sets()
	return &factorFinder{program, sets, map[int][]spelling{}, map[int][]int{}, program.Closure()}
}

// factors returns factors of which one stands wherever a match is at pc, or nil if none is worth having.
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

// grow returns what d becomes with each character that may follow it.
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

// atOffset returns the chance of a byte, given its share of all text and how many known bytes come before it.
// Bytes that stand together in a pattern do so in text more often than by chance.
func atOffset(share float64, offset int) float64 {
	if offset == 0 {
		return share
	}
	return math.Pow(share, 0.6)
}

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

// encodings keeps apart the members of a small set, but for their case, so that factors stay tight.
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

// following returns the instructions that may read the character after that of pc. It returns nil
// if the match may end there, or if they are too many or may read an invalid byte.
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
