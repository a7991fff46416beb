package matching

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// Set implements [rulegen.RegexSet]. Generated code sets its exported fields.
//
// Most patterns contain a few rare bytes, their literal [Factors]. One scan of the text finds
// those, and a pattern is run only outwards from an occurrence of one of its own. The other
// patterns share automata, or are searched for one by one. The package comment has a worked
// example.
//
//rulegen:keep rulegen.RegexSet
type Set struct {
	Patterns []Pattern
	// CharSets holds the long definitions of character sets, such as that of \pL, so that patterns
	// can share them. In a Pattern's Program, the word @n stands for CharSets[n].
	CharSets []string
	// These list the patterns that have no literal factors. Starting patterns are anchored at the
	// start of the text, and Ending patterns at its end. Seeking patterns can match anywhere, and
	// share automata that read the whole text. So do SeekingBack patterns, whose automata read it
	// backwards. Alone patterns would make a shared automaton too large, so each has its own search.
	Starting, Ending, Seeking, SeekingBack, Alone []uint32
	Factors                                       Factors
	// CacheBytes is how much memory one automaton may fill with states. An automaton for many
	// instructions gets more on top.
	CacheBytes int
	// LongGap, unless 0, replaces the usual least n for which automata first run a loop x{0,n} as
	// x*: see [relaxGaps]. Tests set it to reach, on short texts, the code that long gaps need.
	LongGap int

	prepare     sync.Once
	members     []atomic.Pointer[member] // one for each pattern, made when first needed
	verifiers   []verifiers              // one for each pattern
	entryPoints []entryPoints            // one for each literal factor
	unions      []*union                 // of the patterns that share automata
	lexer       union                    // the union of all patterns, for At
	longest     union                    // the same with the goal longest, for LongestAt
	starts      *union                   // of the Seeking and SeekingBack patterns, for Matches
	searches    sync.Pool
	//rulegen:optional
	plan atomic.Pointer[readerPlan] // for MatchesReader, made on first use
	// longestLine is the length of the longest text that searchLine takes. It is 0 until the set is ready.
	longestLine atomic.Int32
}

// Pattern is one pattern of a [Set].
type Pattern struct {
	Name, Source string
	// Groups lists the names of the groups from group 1 on, each after a comma.
	Groups string
	// Unverified makes every occurrence of one of the pattern's literal factors count as a match.
	// The index of a rule set asks for this, through [Mark], where a rule will run the pattern
	// itself anyway.
	Unverified bool
	// Literal, unless empty, is the only text that the pattern matches.
	Literal string
	// SpansText says that a match can only be the whole text, as for ^\d+$.
	SpansText bool
	// Program and Anchored are as in an [Engine].
	Program  string
	Anchored bool
}

var _ rulegen.RegexSet = (*Set)(nil)

// member holds what is needed to run one pattern by itself: its Engine. It is also the
// value that [Set.Regex] returns.
type member struct {
	Compiled
	engine Engine
	// extended is set if Search runs the pattern with the lookaround or atomic groups that its
	// Program lacks. Only Search may then list its matches.
	extended bool

	prepareFused sync.Once
	// fused is the first fused op of the pattern as written, or nil if it cannot run as fused ops.
	//rulegen:optional
	fused *fusedOp
}

// ready prepares set on first use. It allocates the tables for each pattern and literal factor, and
// divides the patterns into unions, which are groups that share one DFA. It builds no DFA yet.
func (set *Set) ready() {
	set.prepare.Do(func() {
		set.members = make([]atomic.Pointer[member], len(set.Patterns))
		set.entryPoints = make([]entryPoints, len(set.Factors.List)/factorWords)
		set.verifiers = make([]verifiers, len(set.Patterns))
		share := func(members []uint32, goal goal, most int) {
			for some := range slices.Chunk(members, most) {
				set.unions = append(set.unions, set.newUnion(some, goal, set.longGap(0)))
			}
		}
		share(set.Starting, eachHere, math.MaxInt)
		share(set.Ending, eachBack, math.MaxInt)
		// In an unanchored union the patterns multiply each other's states, so it is kept small.
		const mostSeeking = 256
		share(set.Seeking, eachAnywhere, mostSeeking)
		share(set.SeekingBack, eachAnywhereBack, 4*mostSeeking) // these patterns were chosen for having few states
		set.starts = set.newUnion(slices.Sorted(slices.Values(slices.Concat(set.Seeking, set.SeekingBack))), eachHere, set.longGap(0))
		set.lexer.set, set.lexer.goal, set.lexer.parts, set.lexer.longGap = set, preferred, 1, math.MaxInt
		set.longest.set, set.longest.goal, set.longest.parts, set.longest.longGap = set, longest, 1, math.MaxInt
		for i := range set.Patterns {
			set.lexer.members = append(set.lexer.members, uint32(i))
		}
		set.longest.members = set.lexer.members
		if len(set.Alone) == 0 {
			set.longestLine.Store(int32(set.Factors.longestLine()))
		}
	})
}

// program returns the program of pattern i with its shared character sets filled in, as an [Engine]
// takes it.
func (set *Set) program(i int) string { return withCharSets(set.Patterns[i].Program, set.CharSets) }

// withCharSets returns program with each word @n replaced by charSets[n].
func withCharSets(program string, charSets []string) string {
	if !strings.Contains(program, "@") {
		return program
	}
	words := strings.Split(program, " ")
	for k, word := range words {
		if word[0] == '@' {
			words[k] = charSets[decodeNumber(word[1:])]
		}
	}
	return strings.Join(words, " ")
}

// member returns the member for pattern i, which it makes on first use.
func (set *Set) member(i int) *member {
	if m := set.members[i].Load(); m != nil {
		return m
	}
	p, program := &set.Patterns[i], set.program(i)
	m := &member{engine: Engine{Program: program, Anchored: p.Anchored, Shortcut: Backtrack}}
	m.Compiled = Compiled{Source: p.Source, Names: strings.Split(p.Groups, ","), Search: m.engine.Search, Own: m}
	set.members[i].CompareAndSwap(nil, m)
	return set.members[i].Load()
}

// MatchString reports whether s holds a match.
func (m *member) MatchString(s string) bool { return m.engine.Matches(s, 0, m.engine.Anchored) }

// AppendGroupsBytes is AppendGroups for bytes, which it does not copy.
func (m *member) AppendGroupsBytes(dst []int, b []byte) []int { return m.AppendGroups(dst, View(b)) }

// AppendGroups returns dst with the result of FindStringSubmatchIndex appended.
func (m *member) AppendGroups(dst []int, s string) []int {
	size := 2 * len(m.Names)
	if cap(dst)-len(dst) < size && !m.MatchString(s) {
		return dst
	}
	longer := slices.Grow(dst, size)[:len(dst)+size]
	if start, _ := m.engine.Find(s, 0, m.engine.Anchored, longer[len(dst):]); start < 0 {
		return dst
	}
	return longer
}

// Len returns the number of patterns.
func (set *Set) Len() int { return len(set.Patterns) }

// Name returns the label of pattern i, or "" if it has none.
func (set *Set) Name(i int) string { return set.Patterns[i].Name }

// Regex returns pattern i by itself.
func (set *Set) Regex(i int) rulegen.Regex {
	set.ready()
	return set.member(i)
}

// MatchString reports whether any pattern matches in s.
func (set *Set) MatchString(s string) bool {
	search := set.search(s, askAny)
	matched := search.least < len(set.Patterns)
	search.release()
	return matched
}

// Mark sets bit i%64 of found[i/64] for each pattern i that matches in s.
func Mark(set *Set, s string, found []uint64) {
	search := set.search(s, askWhich)
	for w, word := range search.found {
		found[w] |= word
	}
	search.release()
}

// First returns the lowest-numbered pattern that matches anywhere in s.
func (set *Set) First(s string) (pattern int, ok bool) {
	search := set.search(s, askFirst)
	if search.least < len(set.Patterns) {
		pattern, ok = search.least, true
	}
	search.release()
	return pattern, ok
}

// Which yields every pattern that matches in s, ascending.
func (set *Set) Which(s string) iter.Seq[int] {
	return func(yield func(int) bool) { set.which(s, yield) }
}

func (set *Set) which(s string, yield func(int) bool) {
	search := set.search(s, askWhich)
	if search.least >= len(set.Patterns) {
		search.release()
		return
	}
	defer search.release()
	for w := search.least / 64; w < len(search.found); w++ {
		for word := search.found[w]; word != 0; word &= word - 1 {
			if !yield(64*w + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// Matches yields what FindAllStringIndex finds for each pattern, ordered by start and then by pattern.
func (set *Set) Matches(s string) iter.Seq[rulegen.Match] {
	return func(yield func(rulegen.Match) bool) { set.matches(s, yield) }
}

// At returns the first pattern that has a match starting exactly at offset, and where that ends.
// ^ and \b see the text before offset. Nothing starts inside a character, or outside s.
func (set *Set) At(s string, offset int) (pattern, end int, ok bool) {
	return set.token(&set.lexer, s, offset)
}

// token is [union.at] for any offset. lexer is set.lexer or set.longest.
func (set *Set) token(lexer *union, s string, offset int) (pattern, end int, ok bool) {
	// A fast path for the usual token, which is ASCII, needs only transitions that are already
	// computed, and ends right before the character at which the automaton stops.
	if d := lexer.dfa.Load(); d != nil && uint(offset) < uint(len(s)) {
		state := d.starts[OtherContext].Load()
		if d.startLooksBehind {
			state = d.starts[contextAt(s, offset-1)%ContextCount].Load()
		}
		cells := *d.cells.Load()
		if state != unknown {
			state = atomic.LoadUint32(&cells[state+uint32(d.classes[s[offset]])])
		}
		for i := offset + 1; uint(i) < uint(len(s)) && state&goesOn != 0; i++ {
			next := atomic.LoadUint32(&cells[state+uint32(d.classes[s[i]])])
			// Inside a token such as a name or a comment, the state often stays the same. The loads
			// of this loop do not depend on each other, so the processor can overlap them.
			for next == state && uint(i+1) < uint(len(s)) {
				i++
				next = atomic.LoadUint32(&cells[state+uint32(d.classes[s[i]])])
			}
			if next%kinds == isMatch {
				return int(cells[next+d.width+patternCell]), i, true
			}
			state = next
		}
	}
	if !canStart(s, offset) {
		return 0, 0, false
	}
	set.ready()
	return lexer.at(s, offset)
}

// canStart reports whether a match could start at offset: within s, and not inside a character.
func canStart(s string, offset int) bool {
	return uint(offset) <= uint(len(s)) && !InsideChar(s, offset)
}

// Match is MatchString for bytes, which it does not copy.
func (set *Set) Match(b []byte) bool { return set.MatchString(View(b)) }

// FirstBytes is First for bytes, which it does not copy.
func (set *Set) FirstBytes(b []byte) (pattern int, ok bool) { return set.First(View(b)) }

// WhichBytes is Which for bytes, which it does not copy.
func (set *Set) WhichBytes(b []byte) iter.Seq[int] { return set.Which(View(b)) }

// MatchesBytes is Matches for bytes, which it does not copy. They must not change during the loop.
func (set *Set) MatchesBytes(b []byte) iter.Seq[rulegen.Match] { return set.Matches(View(b)) }

// AtBytes is At for bytes, which it does not copy.
func (set *Set) AtBytes(b []byte, offset int) (pattern, end int, ok bool) {
	return set.At(View(b), offset)
}
