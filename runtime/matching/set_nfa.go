package matching

import (
	"cmp"
	"math"
	"slices"
)

// nfa is the programs of some patterns as one, in the form that a [lazyDFA] is made from.
type nfa struct {
	instructions []Instruction
	firsts       []int32 // of each program. The arg of a match is its program's index here.
	entries      []int32 // where each program is entered
	exactWithin  []int   // of each program, as [relaxGaps] gives it
	// runs gives the splits of each x{0,n} one number, and others 0. Whatever can match from one
	// of them can match from one that is read earlier.
	runs []int32
}

// add puts a program beside the others, reversed if the goal needs that.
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

// A optionalIteration is a split of some x{0,n}, which either consumes x or leaves.
type optionalIteration struct {
	consumer, exit int32
	first          int32 // the split of the first optionalIteration
	iterations     int32 // that are left, with this one; 0 for any other instruction
}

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

// relaxGaps turns x{0,n} into x* where n is longGap or more, which spares an automaton a state for each count.
// The program then matches more, but the same for as many characters as it returns; or as before, if that is 0.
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

// reversed returns a program that reads backwards from entry, and matches where the given one
// begins. Its instruction pc stands just before that instruction of the given one.
func reversed(forward []Instruction, runs []optionalIteration) (back []Instruction, entry int) {
	back = slices.Repeat([]Instruction{{Op: OpFail}}, len(forward))
	add := func(in Instruction) int32 {
		back = append(back, in)
		return int32(len(back) - 1)
	}
	// link adds a way on from an instruction.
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
			// Read backwards, a run is also entered at one end and left from any optionalIteration.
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
