package matching

// Closure computes epsilon closures: from some instructions of an NFA, it follows every path that
// consumes no character, and yields the instructions at which those paths stop. It yields them in
// the order in which package regexp prefers them, and passes no instruction twice.
//
// For example, the closure of instruction 0 of (a|b)?c yields 3, 4 and then 6:
//
//	0 split 1, 6    2 split 3, 4    4 b, then 5    6 c
//	1 save slot 2   3 a, then 5     5 save slot 3  7 match
//
// To use a Closure, call Reset, then Push for each instruction to start from, then Next until it
// returns -1. Its memory is reused from one closure to the next.
//
//rulegen:partial
type Closure struct {
	// Visits counts the instructions passed by all closures so far. It is a measure of work.
	Visits int

	program []Instruction
	pending []int32 // a stack of the instructions still to be followed, and of leaveSave markers
	// visited holds, for each instruction, the generation that last passed it. Each Reset begins
	// a new generation, which saves clearing the slice.
	visited    []uint32
	generation uint32
	// If recordsSlots is set, slots lists the capture slots on the path to the last instruction yielded.
	recordsSlots bool
	slots        []int32
}

// leaveSave on the stack of a [Closure] marks where the paths through the latest save instruction end.
const leaveSave = -1

// NewClosure returns a Closure for program.
func NewClosure(program []Instruction) Closure {
	return Closure{program: program, visited: make([]uint32, len(program))}
}

// Reset begins a new closure, and drops whatever the last one has not yielded.
func (c *Closure) Reset() {
	c.pending, c.slots = c.pending[:0], c.slots[:0]
	c.generation++
	if c.generation == 0 {
		clear(c.visited[:cap(c.visited)])
		c.generation = 1
	}
}

// Push adds an instruction to start from. It is preferred to all that were pushed before it.
func (c *Closure) Push(pc int32) { c.pending = append(c.pending, pc) }

// Next returns the next instruction of the closure that consumes a character or ends a match, or
// -1 if none is left. A path goes on past an assertion only if holds returns true for it.
func (c *Closure) Next(holds func(Assertion) bool) int32 {
	for len(c.pending) > 0 {
		pc := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		if pc == leaveSave {
			c.slots = c.slots[:len(c.slots)-1]
			continue
		}
		for c.visited[pc] != c.generation {
			c.visited[pc] = c.generation
			c.Visits++
			in := &c.program[pc]
			if in.consumes() || in.Op == OpMatch {
				return pc
			}
			if in.Op == OpSplit {
				c.pending = append(c.pending, in.Other)
			} else if in.Op == OpFail || in.Op == OpAssert && !holds(in.assertion()) {
				break
			} else if in.Op == OpSave && c.recordsSlots {
				c.pending, c.slots = append(c.pending, leaveSave), append(c.slots, in.Arg)
			}
			pc = in.Next
		}
	}
	return -1
}
