package matching

import (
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

func newConfirmer(program string, room int, loose bool) confirmer {
	build := func(goal goal) *lazyDFA {
		n := new(nfa)
		n.add(program, goal, loose)
		return newLazyDFA(n, goal, room)
	}
	forward := build(eachHere)
	return confirmer{forward, sync.OnceValue(func() *lazyDFA { return build(allStarts) }), forward.sure[0]}
}

// A probe is where a confirmer is entered at one window.
type probe struct {
	confirmer
	threads       [1]int32
	ahead, behind firstStates
}

// probes are those of one window, made when they are needed.
type probes struct{ loose, exact atomic.Pointer[probe] }

// A verdict is what a pattern does around a window. Distances are in bytes from that.
type verdict struct {
	state         uint32 // isMatch, goesOn if there is no match, or unknown if an automaton ran out of room
	earliest      int    // back to the first start
	behind, ahead int    // how far it read
}

// confirm tries a pattern's loose automata on the text near a window, and where that leaves doubt the exact ones.
func (set *Set) confirm(window int, s string, at int, allStarts bool) verdict {
	p := set.probes[window].loose.Load()
	if p == nil {
		p = set.newProbe(window, true)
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
	if p = set.probes[window].exact.Load(); p == nil {
		p = set.newProbe(window, false)
	}
	return p.run(s, at, allStarts)
}

func (set *Set) newProbe(window int, loose bool) *probe {
	i, pc := set.Windows.owner(window)
	m, p := set.member(i), &probe{threads: [1]int32{int32(pc)}}
	if loose {
		p.confirmer = m.loose()
		set.probes[window].loose.Store(p)
	} else {
		p.confirmer = m.exact()
		set.probes[window].exact.Store(p)
	}
	return p
}

// run stops at the first start that it comes to, unless allStarts.
func (p *probe) run(s string, at int, allStarts bool) verdict {
	v := verdict{state: goesOn}
	d := p.forward
	state, end := d.forward(p.ahead.get(d, p.threads[:], d.sideBefore(s, at)), s, at)
	if v.ahead = end - at; state&isMatch != 0 {
		d = p.backward()
		state = p.behind.get(d, p.threads[:], d.sides[s[at]])
		for before, after := at, at; state&goesOn != 0 && (allStarts || v.state != isMatch); {
			state, before, after = d.backward(state, s, before)
			if v.behind = at - before; state&isMatch != 0 {
				v.state, v.earliest = isMatch, at-after
			}
		}
	}
	if state == unknown {
		v.state = unknown
	}
	return v
}
