package matching

import (
	"slices"
	"unicode/utf8"
)

// stateCache is the engine's lazy DFA. It remembers each step of an [automaton] that a text has
// needed, so that the same step later costs one lookup. Each search has a stateCache to itself.
type stateCache struct {
	*automaton
	stepper
	// table has a row for each state: one transition for each class, followed by the state's key. A
	// state is the offset of its row.
	table []uint64
	// limit is the length of table above which the cache is flushed, which drops all states.
	// flushes counts how often that has happened.
	limit   int
	flushes int
	hashed  []uint32                 // a hash table by key; each entry is a state plus 1, or 0 if empty
	starts  [2 * ContextCount]uint64 // the start states, by the first word of their keys
	// key is scratch memory for the key of the state being made. A key's first word holds the
	// look-behind context and the flag seeking. The other words are a bitset of instructions.
	key []uint64
}

// seeking is the flag in a state's key that lets a new match begin at each position, as in an
// unanchored search.
const seeking = uint64(ContextCount)

// A transition is 0 until it is computed. After that, its low 32 bits hold the next state, and its
// high bits hold these flags.
const (
	stepKnown   uint64 = 1 << (32 + iota)
	stepMatched        // the goal was reached before the character
	stepEmptied        // the goal was not reached, and no instruction consumed the character
)

// use sets up c as an empty cache of the states of the automaton a. If minimalCache is set, the
// size limit stays 0, so that the cache is flushed at every chance.
func (c *stateCache) use(a *automaton, minimalCache bool) {
	c.automaton, c.key, c.hashed = a, make([]uint64, 1+a.words), make([]uint32, 32)
	c.reached, c.pending = make(bitset, a.words), make(bitset, a.words)
	if !minimalCache {
		c.limit = 1 << 17
	}
}

func (c *stateCache) rowSize() int { return c.Count + len(c.key) }

func (c *stateCache) keyOf(state uint32) []uint64 { return c.table[int(state)+c.Count:][:len(c.key)] }

// slot returns the entry of c.hashed that holds the state with the given key, or the empty entry
// where that state belongs.
func (c *stateCache) slot(key []uint64) *uint32 {
	for hash := hashWords(key); ; hash++ {
		slot := &c.hashed[hash&uint64(len(c.hashed)-1)]
		if *slot == 0 || slices.Equal(c.keyOf(*slot-1), key) {
			return slot
		}
	}
}

// hashWords hashes the key of a DFA state to 32 bits.
func hashWords(key []uint64) (hash uint64) {
	for _, word := range key {
		hash = (hash ^ word) * 0x9E3779B97F4A7C15
		hash ^= hash >> 32
	}
	return hash * 0x9E3779B97F4A7C15 >> 32
}

// state returns the state whose key is c.key, and adds that state if it is new.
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

// restore returns the state with the given key. If the cache is over its limit, restore first
// flushes it, which makes all states that callers hold invalid.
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

// learn computes, stores and returns the transition from state on a class. It never flushes the
// cache.
func (c *stateCache) learn(state uint32, class int) uint64 {
	from, transition := c.keyOf(state), stepKnown
	c.key[0] = uint64(c.Contexts[class]) | from[0]&seeking
	matched := c.step(&c.stepper, from[1:], c.key[1:], Context(from[0]&^seeking), from[0]&seeking != 0, class)
	switch {
	case matched && c.backward:
		transition |= stepMatched
	case matched:
		transition |= stepMatched
		c.key[0] &^= seeking // a match that starts later cannot be the leftmost
	case slices.Max(c.key[1:]) == 0:
		transition |= stepEmptied
	}
	transition |= uint64(c.state())
	c.table[int(state)+class] = transition
	return transition
}

// scan is the state and position of a forward pass over a text. It lets the pass be paused and
// resumed.
type scan struct {
	state uint32
	at    int
}

// startScan begins a forward pass at position from. Unless anchored is set, a match may start at
// any later position too.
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

// endOfRun passes over the ASCII characters of s, from position i on, that lead from state back to
// itself with no flag. No step has to wait for the state from the step before it, so this is several
// times as fast as [stateCache.read], but only in a long run.
func (c *stateCache) endOfRun(s string, i int, state uint32) int {
	row, same := c.table[state:], stepKnown|uint64(state)
	for uint(i) < uint(len(s)) && s[i] < utf8.RuneSelf && row[c.ASCII[s[i]]] == same {
		i++
	}
	return i
}

// read advances r until a transition has one of the flags in stop, or until r reaches position
// limit. The end of the text is read as one more character, at len(s). read returns the last
// transition, and the position of the last character whose transition had the flag mark, or -1.
func (c *stateCache) read(r *scan, s string, limit int, stop, mark uint64) (transition uint64, marked int) {
	const between = 256 // bytes between two looks for a run
	state, i, marked := r.state, r.at, -1
	for look := i + between; i < limit && transition&stop == 0; {
		if i >= look {
			i = c.endOfRun(Clip(s, limit-1), i, state)
			look = i + between
		}
		// A fast path for ASCII characters with known transitions. It makes no call, so its
		// variables stay in registers.
		for text, table, ascii := Clip(s, min(limit, look)), c.table, &c.ASCII; uint(i) < uint(len(text)) && text[i] < utf8.RuneSelf; i++ {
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

// seek reads forwards from position from to the earliest end of any match, and reports whether
// there is one. It also returns the paused scan, and floor: no match starts before that position.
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

// boundMatch resumes the scan r, which seek has paused at the earliest end of a match, for about
// ahead more bytes. It returns the part of s, starting at floor, in which to look for the match
// that package regexp would prefer. in.open is set if that match may end beyond in.horizon. onlyEnd
// reports that every match in the part ends exactly at in.horizon, so that the end is already
// known.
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
