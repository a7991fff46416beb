package matching

import (
	"math"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// A confirmer is the two automata that run one pattern outwards from its windows.
type confirmer struct {
	forward  *lazyDFA
	backward func() *lazyDFA
	sure     int // as [loosen] gives it
}

func newConfirmer(program string, room, longGap int) confirmer {
	build := func(goal goal) *lazyDFA {
		n := new(nfa)
		n.add(program, goal, longGap)
		return newLazyDFA(n, goal, room)
	}
	forward := build(eachHere)
	return confirmer{forward, sync.OnceValue(func() *lazyDFA { return build(allStarts) }), forward.sure[0]}
}

// longGaps are, for each confirmer of a pattern in the order of trying, the gaps that it loosens.
var longGaps = [...]int{32, 128, math.MaxInt}

// A probe is where a confirmer is entered at one window.
type probe struct {
	confirmer
	// Most hits of a window begin alike, so the first leaves its bytes and the state that they lead to.
	usual, usualMask uint64
	usualSide        Context
	usualLength      int
	afterUsual       uint32

	threads       [1]int32
	ahead, behind firstStates
}

// probes are those of one window, made when they are needed.
type probes [len(longGaps)]atomic.Pointer[probe]

// A verdict is what a pattern does around a window. Distances are in bytes from that.
type verdict struct {
	state         uint32 // isMatch, goesOn if there is no match, or unknown if an automaton ran out of room
	earliest      int    // back to the first start
	behind, ahead int    // how far it read
}

// confirm tries a pattern's loosest automata on the text near a window, and stricter ones while that leaves doubt.
func (set *Set) confirm(window int, s string, at int, allStarts bool) verdict {
	for level := 0; ; {
		p := set.probes[window][level].Load()
		if p == nil {
			p = set.newProbe(window, level, s, at)
		}
		if p.sure == 0 {
			return p.run(s, at, allStarts)
		}
		const reach = 4
		from, to := max(at-reach*p.sure, 0), min(at+reach*p.sure, len(s))
		v := p.run(s[from:to], at-from, allStarts)
		cutShort := from > 0 && at-v.behind < from+utf8.UTFMax || to < len(s) && at+v.ahead > to-utf8.UTFMax
		if !cutShort && !(v.state == isMatch && max(v.behind, v.ahead) > p.sure) {
			return v
		}
		for longGaps[level] <= p.sure {
			level++
		}
	}
}

func (set *Set) newProbe(window, level int, s string, at int) *probe {
	i, pc := set.Windows.owner(window)
	p := &probe{confirmer: set.member(i).confirmers[level](), threads: [1]int32{int32(pc)}}
	d, fixed := p.forward, set.Windows.List[window*windowWords]
	p.usualSide = d.sideBefore(s, at)
	p.afterUsual = p.ahead.get(d, p.threads[:], p.usualSide)
	for k := 0; fixed>>(8*k)&0xDF == 0xDF && at+k < len(s) && 0 < s[at+k] && s[at+k] < utf8.RuneSelf && p.afterUsual != unknown; k++ {
		next, _ := d.stepAt(p.afterUsual, s, at+k)
		if next%kinds != goesOn {
			break
		}
		p.afterUsual, p.usualLength, p.usualMask = next, k+1, p.usualMask<<8|0xFF
	}
	p.usual = eightBytes(s[at:]) & p.usualMask
	set.probes[window][level].Store(p)
	return p
}

// run stops at the first start that it comes to, unless allStarts.
func (p *probe) run(s string, at int, allStarts bool) verdict {
	v := verdict{state: goesOn}
	d, state, end := p.forward, p.afterUsual, at+p.usualLength
	if side := d.sideBefore(s, at); side != p.usualSide || eightBytes(s[at:])&p.usualMask != p.usual {
		state, end = p.ahead.get(d, p.threads[:], side), at
	}
	state, end = d.forward(state, s, end)
	v.ahead = end - at
	if state&isMatch != 0 {
		d = p.backward()
		state = p.behind.get(d, p.threads[:], d.sides[s[at]])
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
