package matching

import (
	"math"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// A verifier tests whether one pattern matches around an occurrence of one of its literal factors.
// It has two lazy DFAs: one reads forwards from the factor to the end of a match, and the other
// reads backwards to a start.
type verifier struct {
	forward     *lazyDFA
	backward    func() *lazyDFA
	exactWithin int // the result of [relaxGaps] for the pattern
}

func newVerifier(program string, cacheBytes, longGap int) verifier {
	build := func(goal goal) *lazyDFA {
		n := new(nfa)
		n.add(program, goal, longGap)
		return newLazyDFA(n, goal, cacheBytes)
	}
	forward := build(eachHere)
	return verifier{forward, sync.OnceValue(func() *lazyDFA { return build(allStarts) }), forward.exactWithin[0]}
}

// longGaps holds the parameter of [relaxGaps] for each of a pattern's verifiers, in the order in
// which they are tried. The last verifier relaxes nothing.
var longGaps = [...]int{32, 128, math.MaxInt}

// An entryPoint holds the states in which a verifier starts at one literal factor.
type entryPoint struct {
	verifier
	// A shortcut past the factor's own bytes, which are the same at most occurrences. The first
	// occurrence is remembered: its usualLength bytes in usual, under usualMask, and its
	// look-behind context. An occurrence that agrees with those can start in the state afterUsual.
	usual, usualMask uint64
	usualContext     Context
	usualLength      int
	afterUsual       uint32

	threads       [1]int32    // the instruction that consumes the factor's first character
	ahead, behind firstStates // the start states of the forward and the backward DFA
}

// entryPoints holds one literal factor's entry point for each verifier of its pattern. Each is made
// on first use.
type entryPoints [len(longGaps)]atomic.Pointer[entryPoint]

// A verdict is the result of verifying a pattern at a literal factor. Its distances are in bytes
// from the start of the factor.
type verdict struct {
	// state is isMatch for a match, goesOn for none, or unknown if an automaton ran out of memory.
	state         uint32
	earliest      int // the distance back to the earliest start that was found
	behind, ahead int // how far the two automata read
}

// verify tests whether a pattern matches around position at of s, where the scan found the literal
// with index factor in set.Factors. allStarts asks for the earliest start of a match, and not just
// the nearest.
//
// It first runs a cheap verifier, which treats a long x{0,n} as x*, on the text nearby. It goes on
// to a stricter one if the match was too long to be trusted, or if reading came to the end of that
// nearby text.
func (set *Set) verify(factor int, s string, at int, allStarts bool) verdict {
	for level := 0; ; {
		p := set.entryPoints[factor][level].Load()
		if p == nil {
			p = set.newEntryPoint(factor, level, s, at)
		}
		if p.exactWithin == 0 {
			return p.run(s, at, allStarts)
		}
		const reach = 4
		from, to := max(at-reach*p.exactWithin, 0), min(at+reach*p.exactWithin, len(s))
		v := p.run(s[from:to], at-from, allStarts)
		cutShort := from > 0 && at-v.behind < from+utf8.UTFMax || to < len(s) && at+v.ahead > to-utf8.UTFMax
		if !cutShort && !(v.state == isMatch && max(v.behind, v.ahead) > p.exactWithin) {
			return v
		}
		for longGaps[level] <= p.exactWithin {
			level++
		}
	}
}

// newEntryPoint computes, stores in set.entryPoints and returns the DFA states from which to test a
// pattern at the literal with index factor. level says which of the pattern's verifiers to use. It
// also precomputes the state after the literal as it is spelled at s[at:], so that later
// occurrences with the same bytes can skip them.
func (set *Set) newEntryPoint(factor, level int, s string, at int) *entryPoint {
	i, pc := set.Factors.owner(factor)
	p := &entryPoint{verifier: set.member(i).verifiers[level](), threads: [1]int32{int32(pc)}}
	d, fixed := p.forward, set.Factors.List[factor*factorWords]
	p.usualContext = d.contextBefore(s, at)
	p.afterUsual = p.ahead.get(d, p.threads[:], p.usualContext)
	for k := 0; fixed>>(8*k)&0xDF == 0xDF && at+k < len(s) && 0 < s[at+k] && s[at+k] < utf8.RuneSelf && p.afterUsual != unknown; k++ {
		next, _ := d.stepAt(p.afterUsual, s, at+k)
		if next%kinds != goesOn {
			break
		}
		p.afterUsual, p.usualLength, p.usualMask = next, k+1, p.usualMask<<8|0xFF
	}
	p.usual = eightBytes(s[at:]) & p.usualMask
	set.entryPoints[factor][level].Store(p)
	return p
}

// run verifies the occurrence at position at: forwards to the end of a match and, if there is one,
// backwards to a start. It stops at the nearest start, unless allStarts asks for the earliest.
func (p *entryPoint) run(s string, at int, allStarts bool) verdict {
	v := verdict{state: goesOn}
	d, state, end := p.forward, p.afterUsual, at+p.usualLength
	if context := d.contextBefore(s, at); context != p.usualContext || eightBytes(s[at:])&p.usualMask != p.usual {
		state, end = p.ahead.get(d, p.threads[:], context), at
	}
	state, end = d.forward(state, s, end)
	v.ahead = end - at
	if state&isMatch != 0 {
		d = p.backward()
		state = p.behind.get(d, p.threads[:], d.contexts[s[at]])
		for before, after := at, at; state&goesOn != 0 && (allStarts || v.state != isMatch); {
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
