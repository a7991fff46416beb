package matching

import (
	"math/bits"
	"slices"
	"unicode/utf8"
)

// walker finds the preferred match and its groups without backtracking. It first reads backwards,
// to learn which instructions are live at each position, which means that they lead to a match. It
// then walks forwards, and at each split takes the most preferred path to a live instruction.
//
// Keeping the live set of every position would take too much memory for a long match. So the walker
// divides the text into blocks, keeps only the state at the end of each, and reads a block
// backwards again when the walk comes to it.
type walker struct {
	states stateCache   // the backward DFA
	edges  []int        // the boundaries of the blocks, from last to first
	keys   []uint64     // the key of the DFA's state at each boundary
	trace  []tracePoint // each position of the current block, from last to first
	// choices is a small cache of the results of choose. Its entries refer to states, so it is
	// valid only while flushes equals the backward DFA's count of flushes.
	choices *[1 << choiceBits]choice
	flushes int
	closure Closure
}

// tracePoint is a position in the text, with everything that the walk's choice at that position
// depends on.
type tracePoint struct {
	at  int
	key uint64 // the backward DFA's state, plus the look-behind context shifted left by 32
}

const choiceBits = 7

// choice is a cached result of choose: the preferred path from one instruction over one character,
// at any [tracePoint] with the same key.
type choice struct {
	key   uint64
	from  int32   // the instruction plus 1, or 0 in an empty entry
	to    int32   // the instruction after the character, or -1 if the match ends first
	slots []int32 // the capture slots that the path sets
}

// stretch is the part of a text that a walk looks at: from position floor to position horizon.
type stretch struct {
	floor, horizon int
	// open says that the match may end past the horizon. Every instruction that consumes the
	// character at the horizon is then assumed to be live.
	open bool
}

// markLive reads the stretch backwards, and records the state at each boundary between blocks. It
// returns the leftmost position from which a match starts. The stretch must have one.
func (w *walker) markLive(s string, in stretch) (start int) {
	c := &w.states
	class, _ := c.classAt(s, in.horizon)
	w.edges, w.keys = append(w.edges[:0], in.horizon), append(w.keys[:0], uint64(c.Contexts[class])|seeking)
	if !in.open {
		class = 0
	}
	w.keys = append(w.keys, c.accepting[class]...)
	// The cache cannot be flushed within a block, so a block is as long as the cache has rows. But
	// it is at least about the square root of the stretch, which keeps the list of boundaries as
	// short as one block.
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

// traceBlock runs the backward DFA over one block of s, from w.edges[block] down to
// w.edges[block+1], and records each position with its state in w.trace. It returns the leftmost
// position in the block at which a match starts, or -1.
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

// walk follows the preferred path from position i, which markLive must have returned, and fills
// groups. It returns the end of the match, or undecided if the path leads past the horizon.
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

// walkBlock walks from instruction pc through the positions in trace. It returns the instruction at
// which the next block goes on or, if the match ends in this block, -1 and the end of the match.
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

// choose finds the preferred path from instruction pc to a live instruction or to the end of the
// match, at one position. It returns the instruction that follows the live one, or -1 for the end
// of the match. It also returns the capture slots that the path sets, in the memory of slots.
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
