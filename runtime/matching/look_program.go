package matching

import "slices"

// The opcodes that only a [LookEngine] runs. The argument of a lookaround is the first instruction
// of its body, which ends in an OpMatch of its own. An atomic group stands in line, between an
// opEnter and an opLeave.
const (
	opAhead     Opcode = 'l' // l7: go on if the body at instruction 7 matches from here
	opNotAhead  Opcode = 'n' // n7: go on if it does not
	opBehind    Opcode = 'b' // b7: as l7, but the body reads from right to left
	opNotBehind Opcode = 'v' // v7: as n7, but the body reads from right to left
	opEnter     Opcode = 'e'
	opLeave     Opcode = 'x'
)

// lookProgram is a program with lookaround or atomic groups, and what a [LookEngine] derives from it.
type lookProgram struct {
	steps []lookStep
	// bodies has the body of each lookaround, inner ones before outer ones, and last the pattern
	// itself.
	bodies      []lookBody
	looksBehind bool
	hasCycles   bool // some step is cyclic
	depths      int  // one more than the greatest depth of a step
}

// lookStep is an instruction with its place in the program.
type lookStep struct {
	hinted
	body  int32 // for a lookaround, the index of its body in lookProgram.bodies
	depth int32 // how many atomic groups enclose the instruction, within its own body
	entry int32 // the index of the instruction in lookBody.entries, if it is there
	// cyclic says that a path which consumes nothing can lead from the instruction back to itself,
	// as in (a*)*. Package regexp abandons such a path, which decides the preferred match.
	cyclic bool
}

// lookBody is the body of a lookaround, or the whole pattern.
type lookBody struct {
	// entries lists the instructions at which a path can arrive at a position: first the start of
	// the body, and then the successors of the instructions that consume.
	entries  []int32
	backward bool
}

func newLookProgram(text string) *lookProgram {
	instructions := decodeProgram(text).instructions
	p := &lookProgram{steps: make([]lookStep, len(instructions))}
	for pc, in := range instructions {
		p.steps[pc].Instruction = in
	}
	p.addBody(0, false, map[int32]int32{})
	p.markCycles()
	p.addHints()
	return p
}

// addBody adds the body that begins at instruction start, and the bodies inside it, and returns its
// index. known holds the index of each body already added, by its start.
func (p *lookProgram) addBody(start int32, backward bool, known map[int32]int32) int32 {
	if index, ok := known[start]; ok {
		return index
	}
	body, seen := lookBody{entries: []int32{start}, backward: backward}, map[int32]bool{}
	var visit func(pc, depth int32)
	visit = func(pc, depth int32) {
		for ; !seen[pc]; pc = p.steps[pc].Next {
			step := &p.steps[pc]
			seen[pc], step.depth, p.depths = true, depth, max(p.depths, int(depth)+1)
			switch step.Op {
			case OpMatch, OpFail:
				return
			case OpSplit:
				visit(step.Other, depth)
			case opEnter:
				depth++
			case opLeave:
				depth--
			case opAhead, opNotAhead:
				step.body = p.addBody(step.Arg, false, known)
			case opBehind, opNotBehind:
				step.body, p.looksBehind = p.addBody(step.Arg, true, known), true
			case OpChar, OpCharSet:
				if next := &p.steps[step.Next]; next.entry == 0 && step.Next != start {
					next.entry, body.entries = int32(len(body.entries)), append(body.entries, step.Next)
				}
			}
		}
	}
	visit(start, 0)
	known[start], p.bodies = int32(len(p.bodies)), append(p.bodies, body)
	return known[start]
}

// markCycles sets the field cyclic of each step, by Tarjan's algorithm for strongly connected
// components over the edges that consume nothing.
func (p *lookProgram) markCycles() {
	const finished = 1<<31 - 1
	order, count := make([]int32, len(p.steps)), int32(0) // when each step was first visited, from 1
	var stack []int32
	var visit func(pc int32) (earliest int32)
	visit = func(pc int32) (earliest int32) {
		step, base := &p.steps[pc], len(stack)
		if order[pc] != 0 {
			return order[pc]
		}
		count++
		order[pc], earliest, stack = count, finished, append(stack, pc)
		if !step.consumes() && step.Op != OpMatch && step.Op != OpFail {
			earliest = visit(step.Next)
		}
		if step.Op == OpSplit {
			earliest = min(earliest, visit(step.Other))
		}
		step.cyclic = earliest <= order[pc]
		p.hasCycles = p.hasCycles || step.cyclic
		if earliest < order[pc] {
			return earliest
		}
		for _, member := range stack[base:] {
			order[member] = finished
		}
		stack = stack[:base]
		return finished
	}
	for pc := range p.steps {
		visit(int32(pc))
	}
}

// addHints computes the hints of each step. It does so on a plain copy of the program, in which
// lookarounds and assertions always hold, and the end of an atomic group is a match: what follows
// the group must not steer the choices inside it.
func (p *lookProgram) addHints() {
	h := hinter{hints: make([]hinted, len(p.steps)), progress: make([]visit, len(p.steps))}
	for pc, step := range p.steps {
		switch step.Op {
		case opAhead, opNotAhead, opBehind, opNotBehind, opEnter, OpAssert:
			step.Op = OpSave
		case opLeave:
			step.Op = OpMatch
		}
		h.hints[pc].Instruction = step.Instruction
	}
	for pc := range slices.Backward(p.steps) {
		step := &p.steps[pc]
		step.firstBytes = h.mark(int32(pc))
		step.loops, step.possessive = h.hints[pc].loops && !step.cyclic, h.hints[pc].possessive
	}
}

// negated reports whether the step is a negative lookaround.
func (step *lookStep) negated() bool { return step.Op == opNotAhead || step.Op == opNotBehind }

// consumeBefore is [hinted.consume] for the character that ends at i. It returns the position at
// which that character begins.
func (step *lookStep) consumeBefore(s string, i int) (before int, ok bool) {
	if i == 0 {
		return 0, false
	}
	before = PreviousChar(s, i)
	_, ok = step.consume(s, before)
	return before, ok
}
