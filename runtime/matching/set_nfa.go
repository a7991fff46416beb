package matching

import "slices"

// nfa is the programs of some patterns as one, in the form that a [lazyDFA] is made from.
type nfa struct {
	instructions []instruction
	firsts       []int32  // of each program, and then the end. The arg of a match is its program's index here.
	entries      []int32  // where each program is entered
	patterns     []uint32 // the number in its set of each program, if that matters
	// runs numbers the splits of each x{0,n}, from 1. Whatever can match from one of them
	// can match from an earlier one.
	runs []int32
}

// joined returns programs side by side, each with its instructions in their order.
func joined(goal goal, programs ...string) *nfa {
	n := &nfa{firsts: []int32{0}}
	for k, text := range programs {
		base, own := n.firsts[k], decodeProgram(text).instructions
		entry := 0
		if goal.backwards() {
			own, entry = reversed(own)
		}
		n.entries = append(n.entries, base+int32(entry))
		pastSaves := func(pc int32) int32 {
			for int(pc) < len(own) && own[pc].op == opSave {
				pc = own[pc].next
			}
			return base + pc
		}
		for _, in := range own {
			in.next, in.other = pastSaves(in.next), pastSaves(in.other)
			if in.op == opMatch {
				in.arg = int32(k)
			}
			n.instructions = append(n.instructions, in)
		}
		n.firsts = append(n.firsts, int32(len(n.instructions)))
	}
	n.runs = make([]int32, len(n.instructions))
	if !goal.backwards() {
		n.numberRuns()
	}
	return n
}

// numberRuns follows each run from its last round, which leads to the exit, back to its first.
func (n *nfa) numberRuns() {
	type run struct{ exit, arg, op int32 }
	kinds := make([]run, len(n.instructions)) // by split
	for pc := int32(len(n.instructions)) - 1; pc >= 0; pc-- {
		split := &n.instructions[pc]
		if split.op != opSplit {
			continue
		}
		for _, ways := range [...][2]int32{{split.next, split.other}, {split.other, split.next}} {
			round := &n.instructions[ways[0]]
			kind := run{ways[1], round.arg, int32(round.op)}
			switch {
			case !round.consumes():
			case round.next == kind.exit:
				n.runs[pc], kinds[pc] = pc+1, kind
			case kinds[round.next] == kind:
				// A run has no branches: its earlier rounds must be a chain.
				n.runs[pc], kinds[pc], kinds[round.next] = n.runs[round.next], kind, run{}
			}
		}
	}
}

// reversed returns a program that reads backwards from entry, and matches where the given one
// begins. Its instruction pc stands just before that instruction of the given one.
func reversed(forward []instruction) (back []instruction, entry int) {
	size := int32(len(forward))
	back = make([]instruction, 2*size+1)
	for pc := range size {
		back[pc].op = opFail
	}
	link := func(from, to int32) {
		if back[from].op == opFail {
			back[from] = instruction{op: opSave, next: to}
			return
		}
		back = append(back, back[from])
		back[from] = instruction{op: opSplit, next: to, other: int32(len(back) - 1)}
	}
	for pc := range size {
		in, undo := forward[pc], size+pc
		switch in.op {
		case opMatch, opFail:
			back[undo].op = opFail
		case opSplit:
			back[undo].op = opFail
			link(in.next, pc)
			link(in.other, pc)
		default:
			back[undo], back[undo].next = in, pc
			link(in.next, undo)
		}
	}
	back[2*size].op = opMatch
	link(0, 2*size)
	if entry = slices.IndexFunc(forward, func(in instruction) bool { return in.op == opMatch }); entry < 0 {
		back, entry = append(back, instruction{op: opFail}), len(back)
	}
	return back, entry
}
