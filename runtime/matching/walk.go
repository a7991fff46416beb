package matching

import (
	"math"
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
	states stateCache // backwards
	edges  []int      // of the blocks, descending
	keys   []uint64   // of the state at each edge
	trace  []uint32   // the state at each position of one block
	jobs   []job
	// visited holds, for each split, the round in which it was last passed. Each position is a round.
	visited []uint64
	round   uint64
}

// stretch is the part of a text that a walk looks at.
type stretch struct {
	floor, horizon int
	// open says that the match may end past the horizon. Every way that gets there is then hoped to succeed.
	open bool
}

// survey returns the first start in the stretch that leads to a match. There must be one.
func (w *walker) survey(s string, in stretch) (start int) {
	c := &w.states
	column, _ := c.columnAt(s, in.horizon)
	w.edges, w.keys = append(w.edges[:0], in.horizon), append(w.keys[:0], uint64(c.sides[column])|seeking)
	if !in.open {
		column = 0
	}
	w.keys = append(w.keys, c.accepting[column]...)
	// A block's states cannot be forgotten, so it is as long as the cache has
	// room for, or as makes them no more than the edges.
	size := max(c.limit/c.rowSize(), int(math.Sqrt(float64(in.horizon-in.floor))), 1)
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
		w.keys = append(w.keys, c.keyOf(w.trace[0])...)
	}
	return start
}

// traceBlock fills trace, and returns the block's first position at which a match starts, or -1.
func (w *walker) traceBlock(s string, block int) (start int) {
	c, low, i := &w.states, w.edges[block+1], w.edges[block]
	trace := slices.Grow(w.trace[:0], i-low+1)[:i-low+1]
	w.trace = trace
	state := c.restore(w.keys[block*len(c.key):])
	for start = -1; i >= low; {
		trace[i-low] = state
		column, width := 0, 1
		if i > 0 && s[i-1] < utf8.RuneSelf {
			column = int(c.ascii[s[i-1]])
		} else {
			column, width = c.columnBefore(s, i)
		}
		transition := c.table[int(state)+column]
		if transition == 0 {
			transition = c.learn(state, column)
		}
		if transition&stepMatched != 0 {
			start = i
		}
		state, i = uint32(transition), i-width
	}
	return start
}

// walk follows the preferred way from a start that survey has approved. It
// returns the end of the match, or undecided if the way leads past the horizon.
func (w *walker) walk(p *program, s string, i int, groups []int) (end int) {
	if w.visited == nil {
		w.visited = make([]uint64, len(p.instructions))
	}
	Unset(groups)
	traced, pc := len(w.edges)-2, 0
	for block := traced; block >= 0; block-- {
		if i > w.edges[block] {
			continue
		}
		if block != traced {
			w.traceBlock(s, block)
		}
		pc, i = w.walkBlock(p, s, block, pc, i, groups)
		if pc < 0 {
			return i
		}
	}
	return undecided
}

// walkBlock returns the instruction and position that follow the block, or -1 and the end of the match.
func (w *walker) walkBlock(p *program, s string, block, pc, i int, groups []int) (int, int) {
	low, high := w.edges[block+1], w.edges[block]
	instructions, sets := p.instructions, w.states.table[w.states.count+1:]
	for ; i <= high; i = NextChar(s, i) {
		promising, jobs := bitset(sets[w.trace[i-low]:]), w.jobs[:0]
		w.round++
		for !promising.has(pc) {
			in := &instructions[pc]
			switch {
			case in.op == opSplit && w.visited[pc] != w.round:
				w.visited[pc] = w.round
				pc = int(in.next)
				if promising.has(pc) {
					continue
				}
				if next := &instructions[pc]; next.consumes() || next.refuses(s, i) {
					pc = int(in.other)
				} else {
					jobs = append(jobs, job{pc: int(in.other)})
				}
				continue
			case in.op == opSave:
				if slot := int(in.arg); slot < len(groups) {
					jobs = append(jobs, job{pc: ^slot, at: groups[slot]})
					groups[slot] = i
				}
				pc = int(in.next)
				continue
			case in.op == opAssert && in.holds(s, i):
				pc = int(in.next)
				continue
			case in.op == opMatch:
				w.jobs = jobs
				return -1, i
			}
			jobs = undo(jobs, groups)
			pc, jobs = jobs[len(jobs)-1].pc, jobs[:len(jobs)-1]
		}
		if cap(jobs) > cap(w.jobs) {
			w.jobs = jobs
		}
		pc = int(instructions[pc].next)
	}
	return pc, i
}
