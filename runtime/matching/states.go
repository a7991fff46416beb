package matching

import (
	"slices"
	"unicode/utf8"
)

// stateCache makes a DFA of an automaton, by remembering the steps that texts have asked for.
type stateCache struct {
	*automaton
	stepper
	// table has a row for each state: a transition for each class, and then
	// the state's key. A state is the offset of its row.
	table []uint64
	// limit is the length of table past which all is forgotten.
	limit   int
	flushes int
	hashed  []uint32 // one more than each state, by the hash of its key
	starts  [2 * ContextCount]uint64
	// key is that of the state being made: the context of the last character, with
	// the flag seeking, and then a bitset.
	key []uint64
}

// seeking says that a match may still begin in a state.
const seeking = uint64(ContextCount)

// A transition is 0 while it is unknown, and then a state with these flags.
const (
	stepKnown   uint64 = 1 << (32 + iota)
	stepMatched        // the goal was reached before the character
	stepEmptied        // it was not, and nothing got past the character
)

// use readies the cache for its automaton, the first time that it is needed.
func (c *stateCache) use(a *automaton, minimalCache bool) {
	c.automaton, c.key, c.hashed = a, make([]uint64, 1+a.words), make([]uint32, 32)
	c.reached, c.pending = make(bitset, a.words), make(bitset, a.words)
	if !minimalCache {
		c.limit = 1 << 17
	}
}

func (c *stateCache) rowSize() int { return c.Count + len(c.key) }

func (c *stateCache) keyOf(state uint32) []uint64 { return c.table[int(state)+c.Count:][:len(c.key)] }

// slot returns the place in hashed that has the state of key, or is free for it.
func (c *stateCache) slot(key []uint64) *uint32 {
	var hash uint64
	for _, word := range key {
		hash = (hash ^ word) * 0x9E3779B97F4A7C15
		hash ^= hash >> 32
	}
	for hash = hash * 0x9E3779B97F4A7C15 >> 32; ; hash++ {
		slot := &c.hashed[hash&uint64(len(c.hashed)-1)]
		if *slot == 0 || slices.Equal(c.keyOf(*slot-1), key) {
			return slot
		}
	}
}

// state returns the state of c.key, which it adds if it is new.
func (c *stateCache) state() uint32 {
	if 4*len(c.table) > len(c.hashed)*c.rowSize() {
		c.hashed = make([]uint32, 4*len(c.hashed))
		for state := 0; state < len(c.table); state += c.rowSize() {
			*c.slot(c.keyOf(uint32(state))) = uint32(state) + 1
		}
	}
	slot := c.slot(c.key)
	if *slot == 0 {
		*slot = uint32(len(c.table)) + 1
		if cap(c.table)-len(c.table) < c.rowSize() {
			c.table = slices.Grow(c.table, len(c.table)+4*c.rowSize())
		}
		c.table = append(append(c.table, make([]uint64, c.Count)...), c.key...)
	}
	return *slot - 1
}

// restore returns the state of key, after forgetting all others if they are too many.
func (c *stateCache) restore(key []uint64) uint32 {
	copy(c.key, key)
	if len(c.table) > c.limit {
		c.table = c.table[:0]
		clear(c.hashed)
		clear(c.starts[:])
		c.flushes++
	}
	return c.state()
}

// learn works out a transition. It forgets no state.
func (c *stateCache) learn(state uint32, class int) uint64 {
	from, transition := c.keyOf(state), stepKnown
	c.key[0] = uint64(c.Contexts[class]) | from[0]&seeking
	matched := c.step(&c.stepper, from[1:], c.key[1:], Context(from[0]&^seeking), from[0]&seeking != 0, class)
	switch {
	case matched && c.backward:
		transition |= stepMatched
	case matched:
		transition |= stepMatched
		c.key[0] &^= seeking // no later start can be the leftmost
	case slices.Max(c.key[1:]) == 0:
		transition |= stepEmptied
	}
	transition |= uint64(c.state())
	c.table[int(state)+class] = transition
	return transition
}

// scan is a reading of a text forwards, which can be stopped and taken up again.
type scan struct {
	state uint32
	at    int
}

func (c *stateCache) startScan(s string, from int, anchored bool) scan {
	behind, _ := c.classBefore(s, from)
	kind := uint64(c.Contexts[behind])
	if !anchored {
		kind |= seeking
	}
	if c.starts[kind] == 0 {
		clear(c.key)
		c.key[0] = kind
		if anchored {
			copy(c.key[1:], c.begin)
		}
		c.starts[kind] = stepKnown | uint64(c.state())
	}
	return scan{uint32(c.starts[kind]), from}
}

// read goes on until it has made a transition with a flag of stop, or has come
// to limit; the edge of the text is read at len(s). It returns the last
// transition, and the last position at which one had the flag mark, or -1.
func (c *stateCache) read(r *scan, s string, limit int, stop, mark uint64) (transition uint64, marked int) {
	state, i, marked := r.state, r.at, -1
	for i < limit && transition&stop == 0 {
		// The inner loop makes no call, so that all it needs stays in registers.
		for text, table, ascii := Clip(s, limit), c.table, &c.ASCII; uint(i) < uint(len(text)) && text[i] < utf8.RuneSelf; i++ {
			next := table[state+uint32(ascii[text[i]])]
			if next&(stop|stepKnown) != stepKnown {
				break
			}
			if next&mark != 0 {
				marked = i
			}
			state = uint32(next)
		}
		class, width := c.classAt(s, i)
		transition = c.table[int(state)+class]
		if transition == 0 {
			if len(c.table) > c.limit {
				state = c.restore(c.keyOf(state))
			}
			transition = c.learn(state, class)
		}
		if transition&mark != 0 {
			marked = i
		}
		state, i = uint32(transition), i+width
	}
	r.state, r.at = state, i
	return transition, marked
}

// seek reads until some match has ended. It returns a position that no match
// starts before, and whether there is one.
func (c *stateCache) seek(s string, from int, anchored bool) (r scan, floor int, found bool) {
	stop := stepMatched
	if anchored {
		stop |= stepEmptied
	}
	r = c.startScan(s, from, anchored)
	last, emptied := c.read(&r, s, len(s)+1, stop, stepEmptied)
	found = last&stepMatched != 0
	if found && emptied >= 0 {
		from = NextChar(s, emptied)
	}
	return r, from, found
}

// boundMatch takes up the scan that seek has left, for about ahead bytes, and returns the
// stretch that has the match as far as that shows. With onlyEnd, all matches there end at its horizon.
func (c *stateCache) boundMatch(r scan, s string, floor, ahead int) (in stretch, onlyEnd bool) {
	firstEnd := len(s)
	if r.at <= len(s) {
		firstEnd = PreviousChar(s, r.at)
	}
	last, lastEnd := c.read(&r, s, min(r.at+ahead, len(s)+1), stepEmptied, stepMatched)
	if r.at <= len(s) && last&stepEmptied == 0 {
		return stretch{floor, r.at, true}, false
	}
	return stretch{floor, max(firstEnd, lastEnd), false}, lastEnd < 0
}
