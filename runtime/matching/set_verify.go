package matching

import (
	"cmp"
	"math"
	"strings"
	"sync/atomic"
	"unicode/utf8"
)

// A verifier holds the lazy DFAs of one pattern, each of which is made on first use. Two of them
// test whether the pattern matches around an occurrence of one of its literal factors: one reads
// forwards from the factor to the end of a match, and the other backwards to a start. The third
// finds the preferred match at a start, for [Set.Matches].
type verifier struct {
	automata [allStarts + 1]atomic.Pointer[lazyDFA] // by goal
	trimmedProgram
	forward    *nfa    // shares its instructions with the trimmedProgram
	sources    []int32 // the result of [trimmedProgram.onlySources]
	cacheBytes int     // the memory for each automaton
	// losesPreference is set once relaxing has been found to change which match the pattern prefers.
	losesPreference atomic.Bool
}

// onePattern stands for the numbers of the patterns in a verifier's NFA, which nothing reads.
var onePattern = []uint32{0}

// verifiers holds one pattern's verifier for each level. Each is made on first use.
type verifiers [levels]atomic.Pointer[verifier]

// verifier returns the verifier of pattern i at a level.
func (set *Set) verifier(i, level int) *verifier {
	place := &set.verifiers[i][level]
	if place.Load() == nil {
		// The verifiers of all patterns together may take several times CacheBytes.
		v := &verifier{trimmedProgram: trim(set.program(i), set.longGap(level)), cacheBytes: set.CacheBytes / min(max(len(set.Patterns)/16, 8), 256)}
		v.forward = newNFA([]trimmedProgram{v.trimmedProgram}, onePattern, false, nil)
		v.instructions, v.sources = v.forward.instructions[:v.forward.entry], v.onlySources()
		place.CompareAndSwap(nil, v)
	}
	return place.Load()
}

// automaton returns v's DFA for the goal eachHere, allStarts or preferred. For preferred, it returns
// nil if only a stricter verifier knows which match the pattern prefers.
func (v *verifier) automaton(goal goal) *lazyDFA {
	if d := v.automata[goal].Load(); d != nil {
		return d
	}
	return v.newAutomaton(goal)
}

// newAutomaton is the slow path of automaton.
func (v *verifier) newAutomaton(goal goal) *lazyDFA {
	if goal == preferred && (v.losesPreference.Load() || !v.keepsPreference()) {
		v.losesPreference.Store(true)
		return nil
	}
	n := v.forward
	if goal.backwards() {
		n = newNFA([]trimmedProgram{v.trimmedProgram}, onePattern, true, n.alphabet)
	}
	v.automata[goal].CompareAndSwap(nil, newLazyDFA(n, goal, v.cacheBytes))
	return v.automata[goal].Load()
}

// stricter returns the first level whose verifier relaxes fewer loops than v. v must relax some loop.
func (set *Set) stricter(v *verifier) (level int) {
	for set.longGap(level) <= v.exactWithin {
		level++
	}
	return level
}

// reach limits how far a verifier that has relaxed x{0,n} into x* reads: up to reach times n bytes.
const reach = 4

// levels is the number of verifiers that a pattern can have. They are tried from level 0 on, and
// each relaxes fewer loops than the one before.
const levels = 3

// longGap returns the parameter of [relaxGaps] for the verifiers of a level. The last level relaxes
// nothing.
func (set *Set) longGap(level int) int {
	const usual, growth = 32, 4
	least := cmp.Or(set.LongGap, usual)
	return [levels]int{least, growth * least, math.MaxInt}[level]
}

// An entryPoint holds the states in which a verifier starts at one literal factor.
type entryPoint struct {
	forward     *lazyDFA
	exactWithin int // the result of [relaxGaps] for the verifier
	// A shortcut past the factor's own bytes, which are the same at most occurrences. The first
	// occurrence is remembered: its usualLength bytes in usual, under usualMask. An occurrence that
	// agrees with those can start in the state afterUsual.
	usual, usualMask uint64
	usualLength      int
	afterUsual       uint32

	// If hasPrefix is set, every match that comes to the factor has read exactly prefix, so no
	// backward DFA is needed.
	hasPrefix bool
	prefix    string

	first    uint32 // the start state of the forward DFA
	verifier *verifier
	behind   firstStates // the start states of the backward DFA
	pc       int32       // the instruction that consumes the factor's first character
}

// entryPoints holds one literal factor's entry point for each verifier of its pattern. Each is made
// on first use.
type entryPoints [levels]atomic.Pointer[entryPoint]

// A verdict is the result of verifying a pattern at a literal factor. Its distances are in bytes
// from the start of the factor.
type verdict struct {
	// state is isMatch for a match, goesOn for none, or unknown if an automaton ran out of memory.
	state         uint32
	earliest      int // the distance back to the earliest start that was found
	behind, ahead int // how far the two automata read
}

// verify tests whether a pattern matches around position at of s, where the scan found the literal
// with index factor in set.Factors. findsEarliest asks for the earliest start of a match, and not just
// the nearest.
//
// It first runs a cheap verifier, which treats a long x{0,n} as x*, on the text nearby. It goes on
// to a stricter one if the match was too long to be trusted, or if reading came to the end of that
// nearby text.
func (set *Set) verify(factor int, s string, at int, findsEarliest bool) verdict {
	for level := 0; ; {
		p := set.entryPoints[factor][level].Load()
		if p == nil {
			p = set.newEntryPoint(factor, level, s, at)
		}
		if p.exactWithin == 0 {
			return p.run(s, at, findsEarliest)
		}
		from, to := max(at-reach*p.exactWithin, 0), min(at+reach*p.exactWithin, len(s))
		v := p.run(s[from:to], at-from, findsEarliest)
		cutShort := from > 0 && at-v.behind < from+utf8.UTFMax || to < len(s) && at+v.ahead > to-utf8.UTFMax
		if !cutShort && !(v.state == isMatch && max(v.behind, v.ahead) > p.exactWithin) {
			return v
		}
		level = set.stricter(p.verifier)
	}
}

// newEntryPoint computes, stores in set.entryPoints and returns the DFA states from which to test a
// pattern at the literal with index factor. level says which of the pattern's verifiers to use. It
// also precomputes the state after the literal as it is spelled at s[at:], so that later
// occurrences with the same bytes can skip them.
func (set *Set) newEntryPoint(factor, level int, s string, at int) *entryPoint {
	i, pc := set.Factors.owner(factor)
	v := set.verifier(i, level)
	p := &entryPoint{verifier: v, forward: v.automaton(eachHere), exactWithin: v.exactWithin, pc: v.place(pc)}
	d, fixed := p.forward, set.Factors.fixedBits(factor)
	p.first = new(firstStates).get(d, p.pc, OtherContext) // an instruction that consumes needs no context
	length := 0
	for fixed>>(8*length)&0xDF == 0xDF {
		length++
	}
	p.afterUsual, p.usualLength = d.skipping(p.first, Clip(s[at:], length))
	p.usualMask = 1<<(8*p.usualLength) - 1
	p.prefix, p.hasPrefix = v.fixedPrefix(p.pc, v.sources)
	p.usual = uint64(PackedAt(s, at)) & p.usualMask
	set.entryPoints[factor][level].Store(p)
	return p
}

// run verifies the occurrence at position at: forwards to the end of a match and, if there is one,
// backwards to a start. It stops at the nearest start, unless findsEarliest asks for the earliest.
func (p *entryPoint) run(s string, at int, findsEarliest bool) verdict {
	v := verdict{state: goesOn, behind: len(p.prefix)}
	if p.hasPrefix && !strings.HasSuffix(s[:at], p.prefix) {
		return v
	}
	d, state, end := p.forward, p.afterUsual, at+p.usualLength
	if end > len(s) || uint64(PackedAt(s, at))&p.usualMask != p.usual { // the padding of PackedAt can look like NULs
		state, end = p.first, at
	}
	state, end = d.forward(state, s, end)
	v.ahead = end - at
	if state&isMatch != 0 && p.hasPrefix {
		v.state, v.earliest = isMatch, len(p.prefix)
	} else if state&isMatch != 0 {
		d = p.verifier.automaton(allStarts)
		state = p.behind.get(d, p.pc, contextAt(s, at))
		for before, after := at, at; state&goesOn != 0 && (findsEarliest || v.state != isMatch); {
			state, before, after = d.backward(state, s, before)
			v.behind = at - before
			if state&isMatch != 0 {
				v.state, v.earliest = isMatch, at-after
			}
		}
	}
	if state == unknown {
		v.state = unknown
	}
	return v
}
