package matching

import (
	"cmp"
	"math"
	"slices"
)

// nfa holds the programs of several patterns side by side, as the input of a [lazyDFA]. The Arg of
// each OpMatch is the index of its program.
type nfa struct {
	instructions []Instruction
	firsts       []int32 // the first instruction of each program
	entries      []int32 // the instruction at which each program starts to run
	exactWithin  []int   // for each program, the result of [relaxGaps]
	// runs identifies the counted loops. The splits of one x{0,n} share a number, and all other
	// instructions have 0. Whatever can match from one split of such a run can also match from a
	// split that is read earlier, since more iterations are left there.
	runs []int32
}

// add appends a program, given in text form, to n. It first rewrites each x{0,k} with k of at least
// longGap into x* (see [relaxGaps]), and reverses the program if goal reads the text backwards.
func (n *nfa) add(program string, goal goal, longGap int) {
	own := decodeProgram(program).instructions
	n.exactWithin = append(n.exactWithin, relaxGaps(own, longGap))
	base, runs, entry := int32(len(n.instructions)), runsOf(own), 0
	if goal.backwards() {
		own, entry = reversed(own, runs)
	}
	pastSaves := func(pc int32) int32 {
		for int(pc) < len(own) && own[pc].Op == OpSave {
			pc = own[pc].Next
		}
		return base + pc
	}
	n.instructions = slices.Grow(n.instructions, len(own))
	for pc, in := range own {
		in.Next, in.Other = pastSaves(in.Next), pastSaves(in.Other)
		if in.Op == OpMatch {
			in.Arg = int32(len(n.entries))
		}
		run := int32(0)
		if pc < len(runs) && runs[pc].iterations > 0 {
			run = base + runs[pc].first + 1
		}
		n.instructions, n.runs = append(n.instructions, in), append(n.runs, run)
	}
	n.entries, n.firsts = append(n.entries, base+int32(entry)), append(n.firsts, base)
}

// An optionalIteration describes one of the n splits of a counted loop x{0,n}. The split either
// goes to consumer, the instruction for x, or leaves the loop for exit.
type optionalIteration struct {
	consumer, exit int32
	first          int32 // the split of the loop's first iteration
	iterations     int32 // how many are left, including this one
}

// runsOf finds the counted loops over one character in a program. The result has an element for
// each instruction, which is zero unless the instruction is a split of such a loop.
func runsOf(program []Instruction) []optionalIteration {
	runs := make([]optionalIteration, len(program))
	for pc, split := range slices.Backward(program) {
		if split.Op != OpSplit {
			continue
		}
		for _, r := range [...]optionalIteration{{consumer: split.Next, exit: split.Other}, {consumer: split.Other, exit: split.Next}} {
			x := &program[r.consumer]
			if !x.consumes() {
				continue
			}
			later := runs[x.Next]
			if same := program[later.consumer]; later.iterations > 0 && later.exit == r.exit && same.Op == x.Op && same.Arg == x.Arg {
				r.iterations = later.iterations + 1
			} else if x.Next != r.exit {
				continue
			}
			r.iterations, r.first = max(r.iterations, 1), int32(pc)
			runs[pc] = r
		}
	}
	for pc := range runs {
		if r := runs[pc]; r.iterations > 1 {
			runs[program[r.consumer].Next].first = r.first
		}
	}
	return runs
}

// relaxGaps rewrites each x{0,n} with n of at least longGap into x*, which saves a DFA from having
// states for every count. The program then matches more than before. relaxGaps returns the least
// such n: a match of up to that many characters is still a match of the original program. It
// returns 0 if it changed nothing.
func relaxGaps(program []Instruction, longGap int) (exactWithin int) {
	runs := runsOf(program)
	for pc, r := range runs {
		switch {
		case r.iterations == 0 || int(runs[r.first].iterations) < longGap:
		case int(r.first) == pc:
			program[r.consumer].Next = r.first
			exactWithin = min(cmp.Or(exactWithin, math.MaxInt), int(r.iterations))
		default:
			program[pc], program[r.consumer] = Instruction{Op: OpFail}, Instruction{Op: OpFail}
		}
	}
	return exactWithin
}

// reversed returns a program that matches the same texts as forward, read from right to left, and
// the instruction at which it starts. Instruction pc of the result stands for the position just
// before instruction pc of forward, so both programs can be entered at the same literal factor.
// OpSave serves as a plain jump in the result.
func reversed(forward []Instruction, runs []optionalIteration) (back []Instruction, entry int) {
	back = slices.Repeat([]Instruction{{Op: OpFail}}, len(forward))
	add := func(in Instruction) int32 {
		back = append(back, in)
		return int32(len(back) - 1)
	}
	// link makes way one of the continuations of instruction from. If from already has one, it
	// becomes a split.
	link := func(from int32, way Instruction) {
		if back[from].Op != OpFail {
			first, second := way.Next, add(back[from])
			if way.Op != OpSave {
				first = add(way)
			}
			way = Instruction{Op: OpSplit, Next: first, Other: second}
		}
		back[from] = way
	}
	entry = -1
	for pc, in := range forward {
		jump := Instruction{Op: OpSave, Next: int32(pc)}
		switch r := runs[pc]; {
		case in.Op == OpMatch:
			entry = pc
		case r.iterations > 0 && int(r.first) != pc:
			// Give the reversed x{0,n} the same shape as a forward one: entered at one end, and
			// left from any iteration.
			link(r.consumer, jump)
			link(int32(pc), Instruction{Op: OpSave, Next: r.first})
		case in.Op == OpSplit:
			link(in.Next, jump)
			link(in.Other, jump)
		case in.Op != OpFail:
			from := in.Next
			in.Next = int32(pc)
			link(from, in)
		}
	}
	link(0, Instruction{Op: OpMatch})
	if entry < 0 {
		entry = int(add(Instruction{Op: OpFail}))
	}
	return back, entry
}
