package matching

import (
	"math/bits"
	"slices"
	"unicode/utf8"
)

// walker finds the preferred match without going back in the text. It first
// reads backwards, to learn which instructions lead to a match from each
// position, and then walks forwards, always taking the first choice that does.
//
// It works in blocks, and keeps only the state at the end of each, so that a
// long match takes little memory.
type walker struct {
	states stateCache   // backwards
	edges  []int        // of the blocks, descending
	keys   []uint64     // of the state at each edge
	trace  []tracePoint // of one block, descending
	// choices remembers some of the choices made since states had so many flushes.
	choices *[1 << choiceBits]choice
	flushes int
	closure Closure
}

// tracePoint is a position between characters, with all that a choice there depends on.
type tracePoint struct {
	at  int
	key uint64 // the state, and above that the key of the character behind
}

const choiceBits = 7

// choice is the preferred way from an instruction over one character.
type choice struct {
	key   uint64
	from  int32   // one more than the instruction
	to    int32   // -1 if the match ends before the character
	slots []int32 // that record the position on the way
}

// stretch is the part of a text that a walk looks at.
type stretch struct {
	floor, horizon int
	// open says that the match may end past the horizon. Every way that gets there is then hoped to succeed.
	open bool
}

// markLive returns the first start in the stretch that leads to a match. There must be one.
func (w *walker) markLive(s string, in stretch) (start int) {
	c := &w.states
	class, _ := c.classAt(s, in.horizon)
	w.edges, w.keys = append(w.edges[:0], in.horizon), append(w.keys[:0], uint64(c.Contexts[class])|seeking)
	if !in.open {
		class = 0
	}
	w.keys = append(w.keys, c.accepting[class]...)
	// A block's states cannot be forgotten, so it is as long as the cache has
	// room for, or as makes them no more than the edges.
	size := max(c.limit/c.rowSize(), 1<<(bits.Len(uint(in.horizon-in.floor))/2))
	for block := 0; block == 0 || w.edges[block] > in.floor; block++ {
		low := max(w.edges[block]-size, in.floor)
		for InsideChar(s, low) {
			low--
		}
		w.edges = append(w.edges, low)
		first := w.traceBlock(s, block)
		if first >= 0 {
			start = first
		}
		w.keys = append(w.keys, c.keyOf(uint32(w.trace[len(w.trace)-1].key))...)
	}
	return start
}

// traceBlock fills trace, and returns the block's first position at which a match starts, or -1.
func (w *walker) traceBlock(s string, block int) (start int) {
	c, low, i := &w.states, w.edges[block+1], w.edges[block]
	trace := slices.Grow(w.trace[:0], i-low+1)
	state := c.restore(w.keys[block*len(c.key):])
	for start = -1; i >= low; {
		class, width := 0, 1
		if i > 0 && s[i-1] < utf8.RuneSelf {
			class = int(c.ASCII[s[i-1]])
		} else {
			class, width = c.classBefore(s, i)
		}
		trace = append(trace, tracePoint{i, uint64(state) | uint64(c.Contexts[class])<<32})
		transition := c.table[int(state)+class]
		if transition == 0 {
			transition = c.learn(state, class)
		}
		if transition&stepMatched != 0 {
			start = i
		}
		state, i = uint32(transition), i-width
	}
	w.trace = trace
	return start
}

// walk follows the preferred way from a start that markLive has approved. It
// returns the end of the match, or undecided if the way leads past the horizon.
func (w *walker) walk(p *program, s string, i int, groups []int) (end int) {
	if w.choices == nil {
		w.choices, w.closure = new([1 << choiceBits]choice), NewClosure(p.instructions)
		w.closure.recordsSlots = true
	}
	Unset(groups)
	traced, pc := len(w.edges)-2, int32(0)
	for block := traced; block >= 0; block-- {
		if i > w.edges[block] {
			continue
		}
		if block != traced {
			w.traceBlock(s, block)
		}
		if w.flushes != w.states.flushes {
			w.flushes = w.states.flushes
			for n := range w.choices {
				w.choices[n].from = 0
			}
		}
		trace := w.trace
		for trace[len(trace)-1].at < i {
			trace = trace[:len(trace)-1]
		}
		pc, end = w.walkBlock(p, s, trace, pc, groups)
		if pc < 0 {
			return end
		}
		i = w.edges[block] + 1
	}
	return undecided
}

// walkBlock returns the instruction that follows the trace, or -1 and the end of the match.
func (w *walker) walkBlock(p *program, s string, trace []tracePoint, pc int32, groups []int) (next int32, end int) {
	for n := len(trace) - 1; n >= 0; n-- {
		here := trace[n]
		hash := here.key * 0x9E3779B97F4A7C15 >> (64 - choiceBits)
		c := &w.choices[(hash+uint64(pc))%(1<<choiceBits)]
		if c.key != here.key || c.from != pc+1 {
			c.key, c.from = here.key, pc+1
			c.to, c.slots = w.choose(p, s, here, pc, c.slots[:0])
		}
		for _, slot := range c.slots {
			if int(slot) < len(groups) {
				groups[slot] = here.at
			}
		}
		pc = c.to
		if pc < 0 {
			return pc, here.at
		}
	}
	return pc, 0
}

// choose works out a choice. Like regexp, it passes no instruction twice at one position.
func (w *walker) choose(p *program, s string, here tracePoint, pc int32, slots []int32) (int32, []int32) {
	live := bitset(w.states.keyOf(uint32(here.key))[1:])
	// A fast path for the commonest choices: pc itself consumes the character, or a greedy loop repeats.
	first := pc
	if in := &p.instructions[pc]; in.Op == OpSplit {
		first = in.Next
	}
	if live.has(int(first)) {
		return p.instructions[first].Next, slots
	}
	c := &w.closure
	c.slots = slots // the closure records straight into the caller's memory
	c.Reset()
	c.Push(pc)
	holds := func(a Assertion) bool { return a.holdsAt(s, here.at) }
	for {
		// The closure cannot run out, since the backward pass has shown that pc leads to a match.
		pc = c.Next(holds)
		if live.has(int(pc)) {
			return p.instructions[pc].Next, c.slots
		}
		if p.instructions[pc].Op == OpMatch {
			return -1, c.slots
		}
	}
}
