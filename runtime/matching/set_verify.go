package matching

import (
	"math"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// A verifier is the two automata that run one pattern outwards from its factors.
type verifier struct {
	forward     *lazyDFA
	backward    func() *lazyDFA
	exactWithin int // as [relaxGaps] gives it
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

// longGaps are, for each verifier of a pattern in the order of trying, the gaps that it loosens.
var longGaps = [...]int{32, 128, math.MaxInt}

// A entryPoint is where a verifier is entered at one factor.
type entryPoint struct {
	verifier
	// Most hits of a factor begin alike, so the first leaves its bytes and the state that they lead to.
	usual, usualMask uint64
	usualContext     Context
	usualLength      int
	afterUsual       uint32

	threads       [1]int32
	ahead, behind firstStates
}

// entryPoints are those of one factor, made when they are needed.
type entryPoints [len(longGaps)]atomic.Pointer[entryPoint]

// A verdict is what a pattern does around a factor. Distances are in bytes from that.
type verdict struct {
	state         uint32 // isMatch, goesOn if there is no match, or unknown if an automaton ran out of cacheBytes
	earliest      int    // back to the first start
	behind, ahead int    // how far it read
}

// verify tries a pattern's loosest automata on the text near a factor, and stricter ones while that leaves doubt.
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

// run stops at the first start that it comes to, unless allStarts.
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
