package regexset

import (
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/hir/match/cost"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/runtime/matching"
)

// maxFactors is the most literal factors that may start at one instruction.
const maxFactors = 12

// A draft is a literal factor under construction, which may still be extended by more characters.
type draft struct {
	bytes  [matching.FactorSize]*factorByte
	length int
	rate   float64 // the estimated share of positions at which it occurs
	// next holds the instructions that may consume the character after the draft. It is nil if the
	// draft cannot be extended.
	next         []int
	foldsToASCII bool // as in [match.Factor]
	// beginsMatch says that any text that passes the draft's mask is the start of a match, and
	// endsMatch that the pattern then needs nothing more.
	beginsMatch, endsMatch bool
}

// A factorByte is the set of bytes that can stand at one offset of a literal factor, with the figures
// that the choice of factors needs. Equal sets share one factorByte.
type factorByte struct {
	set     pattern.ByteSet
	share   float64 // the frequency of the set in text
	chance  float64 // the same, after a known byte
	symbols int     // how many symbols a table of n-grams sees in the set
	// isFixed says that the set has one byte, apart from case. caseless is that byte without bit 0x20.
	isFixed  bool
	caseless byte
}

// factor returns d as a literal factor that starts at instruction pc.
func (s *factorFinder) factor(d *draft, pc int, role match.Role) match.Factor {
	if role == match.Ordinary && d.beginsMatch && d.endsMatch {
		role = match.Whole
	}
	w := match.Factor{Instruction: pc, Role: role, FoldsToASCII: d.foldsToASCII, Bytes: make([]pattern.ByteSet, d.length)}
	w.BeginsWord = !s.isUnguarded[pc] && !d.bytes[0].set.Overlaps(pattern.WordChars.Bytes().Not())
	for i := range w.Bytes {
		w.Bytes[i] = d.bytes[i].set
	}
	return w
}

// fixedLength counts the leading bytes of d that are fixed, apart from case.
func (d *draft) fixedLength() (count int) {
	for count < d.length && d.bytes[count].isFixed {
		count++
	}
	return count
}

// A factorFinder finds the literal factors that can start at each instruction of a program.
type factorFinder struct {
	foldToASCII bool // whether the scan may replace a long s and a Kelvin sign
	// These two caches serve all the programs of a set. The key of spellings is a printed character set.
	bytes     map[pattern.ByteSet]*factorByte
	spellings map[string][]spelling

	program   pattern.Program
	spelled   [][]spelling // for each instruction, the UTF-8 forms of the characters that it consumes
	followers map[int]followers
	closure   matching.Closure
	// starts marks the instructions that can consume the first character of a match. It marks none if
	// the program has an assertion.
	starts []bool
	// isUnguarded marks the instructions that a match can come to without passing \b since the last character.
	isUnguarded []bool
}

// A spelling is the UTF-8 form of some characters of equal width: the set of bytes at each offset.
type spelling struct {
	bytes        []*factorByte
	foldsToASCII bool // as in [match.Factor]
	// isExact says that a test of the bytes by a mask passes only characters that the instruction
	// consumes, and not the zeros that the scan reads past the end of a text.
	isExact bool
}

func newFactorFinder(foldToASCII bool) *factorFinder {
	return &factorFinder{foldToASCII: foldToASCII, bytes: map[pattern.ByteSet]*factorByte{}, spellings: map[string][]spelling{}}
}

// turnTo makes program the one in which s looks for factors.
func (s *factorFinder) turnTo(program pattern.Program) {
	s.program, s.spelled, s.followers, s.closure = program, make([][]spelling, len(program)), map[int]followers{}, program.Closure()
	s.starts, s.isUnguarded = make([]bool, len(program)), make([]bool, len(program))
	s.closure.Reset()
	s.closure.Push(0)
	for _, in := range program {
		if in.Op == pattern.Consume {
			s.closure.Push(int32(in.Next))
		}
	}
	noBoundary := func(a matching.Assertion) bool { return a != matching.WordBoundary }
	for pc := s.closure.Next(noBoundary); pc >= 0; pc = s.closure.Next(noBoundary) {
		s.isUnguarded[pc] = true
	}
	if slices.ContainsFunc(program, func(in pattern.Instruction) bool { return in.Op == pattern.Require }) {
		return
	}
	s.closure.Reset()
	s.closure.Push(0)
	for pc := s.closure.Next(nil); pc >= 0; pc = s.closure.Next(nil) {
		s.starts[pc] = true
	}
}

// factors returns literal factors such that one of them begins wherever a match is at instruction
// pc. It starts from single characters, and keeps extending the most common factor. It returns nil
// if pc consumes nothing, or characters that are too common.
func (s *factorFinder) factors(pc int) []draft {
	in := s.program[pc]
	if in.Op != pattern.Consume || len(in.Set) == 0 || in.Set.HasInvalid() {
		return nil
	}
	if spellings := s.spell(pc); len(spellings) == 0 || spellings[0].bytes[0].share > cost.CommonFactorStart {
		return nil
	}
	drafts := s.grow(nil, &draft{rate: 1, next: []int{pc}, beginsMatch: s.starts[pc]})
	for longer := make([]draft, 0, 2); ; {
		commonest := -1
		for i := range drafts {
			if drafts[i].next != nil && (commonest < 0 || drafts[i].rate > drafts[commonest].rate) {
				commonest = i
			}
		}
		if commonest < 0 {
			return drafts
		}
		d := &drafts[commonest]
		longer = s.grow(longer[:0], d)
		if len(longer) == 1 || len(longer) > 1 && d.isWorthSplitting(len(drafts)-1+len(longer)) {
			drafts = slices.Replace(drafts, commonest, commonest+1, longer...)
		} else {
			d.next = nil
		}
	}
}

// isWorthSplitting reports whether to replace d by several longer drafts, if its instruction would
// then have count factors. A draft that seems rare may be a common word, as "message" is in
// message[_-]?bird, so it is split too if that takes only a few.
func (d *draft) isWorthSplitting(count int) bool {
	const rare, veryRare, few = 1e-6, 1e-9, 3
	return count < maxFactors && d.length < hashedBytes && d.rate > rare || count <= few && d.rate > veryRare
}

// grow appends to the empty list longer the ways to extend the unfinished literal d by one
// character: one draft for each distinct UTF-8 form of the characters that may follow it, cut to
// the size of a factor.
func (s *factorFinder) grow(longer []draft, d *draft) []draft {
	for _, pc := range d.next {
		for _, spelling := range s.spell(pc) {
			child := *d
			child.next, child.foldsToASCII = nil, d.foldsToASCII || spelling.foldsToASCII
			for _, b := range spelling.bytes[:min(len(spelling.bytes), matching.FactorSize-d.length)] {
				// The scan tests a set of bytes only roughly, so one far from the start earns nothing.
				if child.length == 0 {
					child.rate = b.share
				} else if child.length < hashedBytes || b.isFixed {
					child.rate *= b.chance
				}
				child.bytes[child.length] = b
				child.length++
			}
			after := s.following(pc)
			child.beginsMatch = d.beginsMatch && spelling.isExact && child.length == d.length+len(spelling.bytes)
			child.endsMatch = after.mayEnd
			if child.length < matching.FactorSize {
				child.next = after.readers
			}
			twin := slices.IndexFunc(longer, func(other draft) bool { return other.bytes == child.bytes })
			if twin < 0 {
				longer = append(longer, child)
				continue
			}
			other := &longer[twin]
			other.foldsToASCII = other.foldsToASCII || child.foldsToASCII
			other.beginsMatch, other.endsMatch = other.beginsMatch && child.beginsMatch, other.endsMatch || child.endsMatch
			if other.next == nil || child.next == nil {
				other.next = nil
			} else {
				other.next = slices.Compact(slices.Sorted(slices.Values(slices.Concat(other.next, child.next))))
			}
		}
	}
	return longer
}

// spell returns the UTF-8 forms of the characters that instruction pc consumes. It caches the result.
func (s *factorFinder) spell(pc int) []spelling {
	if s.spelled[pc] != nil {
		return s.spelled[pc]
	}
	chars := s.program[pc].Set
	key := chars.String()
	if _, known := s.spellings[key]; !known {
		// Some other factor may make the scan replace a long s in the text, so a set that has the one
		// must have s too. A set that is all ASCII after the replacement relies on it.
		folds := false
		if folded := match.FoldedToASCII(chars); s.foldToASCII && folded.IsASCII() {
			chars, folds = folded, !chars.IsASCII()
		} else if s.foldToASCII {
			chars = chars.Union(folded)
		}
		var spellings []spelling
		for _, row := range encodings(chars) {
			bytes := make([]*factorByte, len(row))
			for i, set := range row {
				bytes[i] = s.byteOf(set)
			}
			spellings = append(spellings, spelling{bytes, folds, chars.Within(s.program[pc].Set) && isExact(row, chars)})
		}
		s.spellings[key] = spellings
	}
	s.spelled[pc] = s.spellings[key]
	return s.spelled[pc]
}

// isExact reports whether a test by a mask for row, which is one of the encodings of chars, passes
// only members of chars, and no zero byte.
func isExact(row []pattern.ByteSet, chars pattern.Set) bool {
	if len(row) > 1 {
		return chars.Len() == 1
	}
	_, _, exact := row[0].Masked()
	return exact && !row[0].Has(0)
}

// byteOf returns the factorByte for set.
func (s *factorFinder) byteOf(set pattern.ByteSet) *factorByte {
	if s.bytes[set] == nil {
		share, caseless := match.Frequency(set), match.Caseless(set)
		s.bytes[set] = &factorByte{set, share, afterKnownByte(share), bits.OnesCount32(match.Symbols(set)), caseless.Len() == 1, caseless.First()}
	}
	return s.bytes[set]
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

// followers says what can come after an instruction.
type followers struct {
	// readers holds the instructions that may consume the next character. It is nil if a factor cannot
	// be extended there: because the match may end, because the instructions are too many, or because
	// one accepts invalid UTF-8.
	readers []int
	mayEnd  bool // whether the reason for having no readers is that the match may end
}

// following returns what can come after instruction pc.
func (s *factorFinder) following(pc int) (after followers) {
	next := s.program[pc].Next
	if after, known := s.followers[next]; known {
		return after
	}
	s.closure.Reset()
	s.closure.Push(int32(next))
	// Taking every assertion to hold finds more followers than there are, which is safe.
	always := func(matching.Assertion) bool { return true }
	mostVisits := s.closure.Visits + 8*maxFactors
	for pc := s.closure.Next(always); pc >= 0; pc = s.closure.Next(always) {
		if in := s.program[pc]; in.Op == pattern.Match || in.Set.HasInvalid() || s.closure.Visits > mostVisits {
			after = followers{mayEnd: in.Op == pattern.Match}
			break
		}
		after.readers = append(after.readers, int(pc))
	}
	s.followers[next] = after
	return after
}
