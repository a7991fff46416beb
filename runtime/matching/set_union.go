package matching

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// A union runs several patterns of a set in one shared lazy DFA.
//
// Patterns multiply each other's states, so DFAs for parts of a union need far fewer states, at the
// price of a pass over the text for each part. A union whose DFA fills up over many texts is
// therefore split in two. One unusual text must not slow all later ones, though. If a text fills
// the DFA by itself, the search goes on with an empty one, and if that fills up too, with parts
// that are dropped afterwards. Only a second such text splits the union for good.
type union struct {
	set     *Set
	members []uint32
	goal    goal
	longGap int // the parameter for [relaxGaps]
	// parts is the number of parts into which the original union was split to make this one.
	parts int

	change sync.Mutex
	dfa    atomic.Pointer[lazyDFA] // nil before first use, and again once the union is split
	halves atomic.Pointer[[]*union]
	exact  atomic.Pointer[[]*union] // the same union without relaxed loops, made when a long text needs it
	floods atomic.Int32             // how many texts have filled the DFA by themselves
}

// mostParts limits the splitting of a union, and so the number of passes over a text.
const mostParts = 8

func (set *Set) newUnion(members []uint32, goal goal, longGap int) *union {
	return &union{set: set, members: members, goal: goal, longGap: longGap, parts: 1}
}

// cacheBytes returns how much memory u's DFA may fill. Two halves together get what the whole had.
// Smaller parts do not get less, as a part that cannot be split again is slow once it is full.
func (u *union) cacheBytes() int { return u.set.CacheBytes / min(u.parts, 2) }

// automaton returns the union's DFA, which it makes on first use. It returns nil if the union has
// been split.
func (u *union) automaton() *lazyDFA {
	if d := u.dfa.Load(); d != nil || u.halves.Load() != nil {
		return d
	}
	u.change.Lock()
	defer u.change.Unlock()
	if u.dfa.Load() == nil && u.halves.Load() == nil {
		programs := make([]trimmedProgram, len(u.members))
		for k, i := range u.members {
			programs[k] = trim(u.set.program(int(i)), u.longGap)
		}
		u.dfa.Store(newLazyDFA(newNFA(programs, u.members, u.goal.backwards(), nil), u.goal, u.cacheBytes()))
	}
	return u.dfa.Load()
}

// renew returns a DFA to go on with in place of old, which is full. That is a new, empty one, unless
// another search has already replaced old.
func (u *union) renew(old *lazyDFA) *lazyDFA {
	u.change.Lock()
	defer u.change.Unlock()
	if d := u.dfa.Load(); d != nil && d != old {
		return d
	}
	d := newLazyDFA(old.nfa, u.goal, u.cacheBytes())
	u.dfa.CompareAndSwap(old, d)
	return d
}

// divided returns up to count new unions that together have the members of u.
func (u *union) divided(count int) (parts []*union) {
	for some := range slices.Chunk(u.members, (len(u.members)+count-1)/count) {
		part := u.set.newUnion(some, u.goal, u.longGap)
		part.parts, parts = u.parts*count, append(parts, part)
	}
	return parts
}

// shortText returns the most bytes that u reads if it has relaxed loops, which is usually 1,024. Such
// a union has few states, but a long match that it reports must be checked by the pattern's Engine.
// In a short text that is seldom needed, and quick.
func (u *union) shortText() int { return u.longGap * u.longGap }

// withoutRelaxing returns a list of one union, which has the patterns of u with no loop relaxed.
func (u *union) withoutRelaxing() []*union {
	if u.exact.Load() == nil {
		exact := u.set.newUnion(u.members, u.goal, math.MaxInt)
		exact.parts = u.parts
		u.exact.CompareAndSwap(nil, &[]*union{exact})
	}
	return *u.exact.Load()
}

// canSplit reports whether u has several members, and is not already one of the most parts allowed.
func (u *union) canSplit() bool { return len(u.members) > 1 && u.parts < mostParts }

// split replaces u by two halves for all later searches, unless that has been done.
func (u *union) split() {
	u.change.Lock()
	defer u.change.Unlock()
	if u.halves.Load() == nil {
		halves := u.divided(2)
		u.halves.Store(&halves)
		u.dfa.Store(nil)
	}
}

// runUnions runs each union over the text of the search, and records each of its patterns that matches.
func (search *setSearch) runUnions(unions []*union) {
	for _, u := range unions {
		if int(u.members[0]) >= search.wanted {
			continue
		}
		if d := u.automaton(); d == nil {
			search.runUnions(*u.halves.Load())
		} else if others := u.read(d, search, d.start(EdgeContext), 0); others != nil {
			search.runUnions(others)
		}
	}
}

// read runs u's DFA, d, over the rest of the text of a search. d is in the given state, and has read
// that many bytes from the start of the text or, backwards, from its end. If read gives up, it
// returns the unions that must search the text instead.
func (u *union) read(d *lazyDFA, search *setSearch, state uint32, read int) (others []*union) {
	s, least, noted := search.text, int(u.members[0]), &search.reports
	misses, flooded := 0, false
	for state&goesOn != 0 && least < search.wanted {
		limit := read + len(noted)
		if read < d.allExactWithin {
			limit = min(limit, d.allExactWithin)
		} else if d.allExactWithin > 0 && (read > u.shortText() || len(s) > u.shortText() && u.goal.anywhere()) {
			return u.withoutRelaxing()
		}
		var count, missed int
		if d.backwards {
			state, read, count = d.noteBackward(state, s, read, limit, noted)
		} else {
			state, read, count = d.noteForward(state, s, read, limit, noted)
		}
		if count > 0 {
			search.addReported(d, noted[:count], min(read, len(s)))
		}
		if state&goesOn == 0 || read >= limit {
			continue
		}
		state, read, count, missed = d.noteSlowly(state, s, read, limit, noted)
		search.addReported(d, noted[:count], min(read, len(s)))
		misses += missed
		if state&goesOn == 0 || read >= limit {
			continue
		}
		// The DFA is full. This text has flooded it if it made about a third of the states or more.
		floods := 3*misses*int(d.width+kinds) >= len(*d.cells.Load())
		if u.canSplit() && u.dfa.Load() == d && (!floods || !flooded && u.floods.Add(1) > 1) {
			u.split()
			return *u.halves.Load()
		}
		renewed := u.renew(d)
		if u.canSplit() && flooded {
			return u.divided(mostParts / u.parts)
		}
		class, _ := d.classAfter(s, read)
		d, state, misses, flooded = renewed, renewed.adopt(d, state, class), 0, true
	}
	return nil
}

// addReported records the patterns that some states of d report. d has read no more than read bytes
// to reach those states. If that is too many to trust the relaxed form of a pattern, the pattern's
// Engine decides.
func (search *setSearch) addReported(d *lazyDFA, states []uint32, read int) {
	search.gatherReported(d, states)
	reported := search.reported
	for w := int(d.patterns[0] / 64); w <= int(d.patterns[len(d.patterns)-1]/64); w++ {
		fresh := reported[w] &^ search.decided[w]
		reported[w] = 0
		if d.allExactWithin > 0 && read > d.allExactWithin {
			for rest := fresh; rest != 0; rest &= rest - 1 {
				i := 64*w + bits.TrailingZeros64(rest)
				if k, _ := slices.BinarySearch(d.patterns, uint32(i)); d.exactWithin[k] > 0 && read > d.exactWithin[k] {
					search.searchAlone(i)
				}
			}
			fresh &^= search.decided[w]
		}
		if fresh != 0 {
			search.found[w] |= fresh
			search.decided[w] |= fresh
			search.noteFound(64*w + bits.TrailingZeros64(fresh))
		}
	}
}

// gatherReported sets the bits of search.reported for the patterns that some states of d report. The
// caller must clear them again.
func (search *setSearch) gatherReported(d *lazyDFA, states []uint32) {
	cells, reported, tail := *d.cells.Load(), search.reported, d.width+patternCell
	for _, state := range states {
		at := int(state + tail)
		for range cells[at] {
			triple := cells[at+1 : at+4 : at+4]
			reported[triple[0]] |= uint64(triple[1]) | uint64(triple[2])<<32
			at += 3
		}
	}
}

// at returns the pattern and the end of the match that u's goal picks among those that start exactly
// at offset in s. ok is false if there is none. The goal must be [goal.ordered].
func (u *union) at(s string, offset int) (pattern, end int, ok bool) {
	d := u.automaton()
	a := attempt{state: d.start(contextAt(s, offset-1)), at: offset, end: -1}
	for d.run(&a, s, len(s)+1); a.state&goesOn != 0; d.run(&a, s, len(s)+1) {
		renewed := u.renew(d) // run has stopped early because d is full
		class, _ := d.alphabet.classAt(s, a.at)
		d, a.state = renewed, renewed.adopt(d, a.state, class)
	}
	return a.pattern, max(a.end, 0), a.end >= 0
}
