package matching

import (
	"sync"
	"sync/atomic"
)

// A union runs several patterns of a set in one shared lazy DFA. If the DFA fills its memory, the
// union is split into two halves, which together need far fewer states. If the DFA of a single
// pattern fills up, that pattern's Engine takes over.
type union struct {
	set        *Set
	members    []uint32
	goal       goal
	cacheBytes int
	longGap    int // the parameter for [relaxGaps]

	change sync.Mutex
	dfa    atomic.Pointer[lazyDFA] // nil before first use, and again once the union is split
	halves atomic.Pointer[[2]union]
}

// automaton returns the union's DFA, which it makes on first use. It returns nil if the union has
// been split.
func (u *union) automaton() *lazyDFA {
	if d := u.dfa.Load(); d != nil || u.halves.Load() != nil {
		return d
	}
	u.change.Lock()
	defer u.change.Unlock()
	if u.dfa.Load() == nil && u.halves.Load() == nil {
		n := new(nfa)
		for _, i := range u.members {
			n.add(u.set.program(int(i)), u.goal, u.longGap)
		}
		u.dfa.Store(newLazyDFA(n, u.goal, u.cacheBytes))
	}
	return u.dfa.Load()
}

// halve splits the union, unless it is split already, and returns the two halves.
func (u *union) halve() *[2]union {
	if halves := u.halves.Load(); halves != nil {
		return halves
	}
	u.change.Lock()
	defer u.change.Unlock()
	const leastShare = 16
	middle, cacheBytes := len(u.members)/2, max(u.cacheBytes/2, u.set.CacheBytes/leastShare)
	u.halves.CompareAndSwap(nil, &[2]union{
		{set: u.set, members: u.members[:middle], goal: u.goal, cacheBytes: cacheBytes, longGap: u.longGap},
		{set: u.set, members: u.members[middle:], goal: u.goal, cacheBytes: cacheBytes, longGap: u.longGap},
	})
	u.dfa.Store(nil)
	return u.halves.Load()
}

// find runs the union over the text of a search, and records there each of its patterns that
// matches.
func (u *union) find(search *setSearch) {
	if int(u.members[0]) >= search.wanted {
		return
	}
	d := u.automaton()
	if d != nil {
		state, reported := d.starts.get(d, d.entries, EdgeContext), unknown
		for i, end := 0, len(search.text); state&goesOn != 0 && int(u.members[0]) < search.wanted; {
			if u.goal == eachBack {
				state, end, _ = d.backward(state, search.text, end)
			} else {
				state, i = d.forward(state, search.text, i)
			}
			if state&isMatch != 0 && state != reported {
				for _, k := range d.matched(state) {
					if exactWithin := d.exactWithin[k]; exactWithin == 0 || i+len(search.text)-end <= exactWithin {
						search.add(int(u.members[k]))
					} else {
						search.searchAlone(int(u.members[k]))
					}
				}
				reported = state
			}
		}
		if state != unknown {
			return
		}
	}
	if len(u.members) == 1 {
		search.searchAlone(int(u.members[0]))
		return
	}
	halves := u.halve()
	halves[0].find(search)
	halves[1].find(search)
}

// at returns the lowest-numbered pattern of u that has a match starting exactly at offset in s, and
// the end of that match. ok is false if there is none.
func (u *union) at(s string, offset int) (pattern, end int, ok bool) {
	d := u.automaton()
	if d != nil {
		state, last := d.starts.get(d, d.entries, d.contextBefore(s, offset)), unknown
		for i := offset; state&goesOn != 0; {
			state, last, i, end = d.lex(state, last, s, i, end)
			if state&goesOn != 0 {
				var width int
				state, width = d.stepAt(state, s, i)
				if state&isMatch != 0 {
					last, end = state, i
				}
				i += width
			}
		}
		if state != unknown && last == unknown {
			return 0, 0, false
		} else if state != unknown {
			return int(u.members[(*d.cells.Load())[last+d.width+matchedCell]]), end, true
		}
	}
	if len(u.members) == 1 {
		pattern = int(u.members[0])
		start, end := u.set.member(pattern).engine.Find(s, offset, true, nil)
		if start >= 0 {
			return pattern, end, true
		}
		return 0, 0, false
	}
	halves := u.halve()
	pattern, end, ok = halves[0].at(s, offset)
	if ok {
		return pattern, end, ok
	}
	return halves[1].at(s, offset)
}
