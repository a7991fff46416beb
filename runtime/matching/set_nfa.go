package matching

import (
	"cmp"
	"slices"
)

// nfa holds the programs of several patterns side by side, as the input of a [lazyDFA]. It does not
// change once it is made.
type nfa struct {
	backwards bool // the programs are reversed, to read from right to left
	// instructions holds the programs, followed by a chain of splits that leads to each of them in
	// order. The Arg of each OpMatch is the index of its program. The Other of an instruction that
	// consumes is a shortcut for its Next: the OpMatch, if a match is then certain, and otherwise
	// the same as Next.
	instructions []Instruction
	entry        int32    // the first split of that chain
	firsts       []int32  // the first instruction of each program, and then entry
	patterns     []uint32 // the number in the set of each program's pattern
	alphabet     *Alphabet
	groups       []groupMasks
	// runs identifies the counted loops. The splits of one x{0,n} share a number from 1 on, and all
	// other instructions have 0 or lie past its end. Whatever can match from one split of such a run can also match
	// from a split that is read earlier, since more iterations are left there.
	runs []int32
	// runBegins holds, for each number in runs, whether a program begins with that loop.
	runBegins []bool
	// exactWithin holds, for each program, the result of [relaxGaps]. allExactWithin is the least of
	// those that are not 0, or 0 if no program was relaxed.
	exactWithin    []int
	allExactWithin int
}

// groupSize is the number of instructions that a DFA handles at once, as the bits of one word.
// Instruction pc is bit pc%groupSize of group pc/groupSize.
const groupSize = 32

// groupMasks describes one group of an NFA's instructions, with a bit for each instruction.
type groupMasks struct {
	// plain instructions consume a character and lead to their neighbour in the direction of
	// reading, so that one shift moves all their threads.
	plain   uint32
	matches uint32 // the instructions that are an OpMatch
	inRun   uint32 // the splits of counted loops
	// looksBehind marks the instructions whose epsilon closure meets an assertion. A state without
	// such a thread needs no look-behind context.
	looksBehind uint32
}

// newNFA joins programs, which belong to the patterns with the given numbers. It reverses the
// programs if backwards is set. alphabet is that of the programs, or nil if it has
// yet to be computed.
func newNFA(programs []trimmedProgram, patterns []uint32, backwards bool, alphabet *Alphabet) *nfa {
	n := &nfa{backwards: backwards, patterns: patterns, alphabet: alphabet, runBegins: []bool{false}}
	var entries []int32
	var parts [][]Instruction
	size := int32(0)
	for k := range programs {
		own, entry := programs[k].instructions, 0
		runs := runsOf(nil, own)
		if backwards {
			own, entry = reversed(own, runs)
		}
		n.numberRuns(runs, int(size), int(pastSaves(own, int32(entry))))
		parts, entries, n.firsts = append(parts, own), append(entries, size+int32(entry)), append(n.firsts, size)
		size += int32(len(own))
		within := programs[k].exactWithin
		n.exactWithin = append(n.exactWithin, within)
		if within > 0 && (n.allExactWithin == 0 || within < n.allExactWithin) {
			n.allExactWithin = within
		}
	}
	n.entry, n.firsts = size, append(n.firsts, size)
	n.instructions = make([]Instruction, 0, int(size)+len(programs)+1)
	for k, own := range parts {
		for _, in := range own {
			in.Next, in.Other = n.firsts[k]+pastSaves(own, in.Next), n.firsts[k]+pastSaves(own, in.Other)
			if in.Op == OpMatch {
				in.Arg = int32(k)
			}
			n.instructions = append(n.instructions, in)
		}
	}
	for _, entry := range entries {
		n.instructions = append(n.instructions, Instruction{Op: OpSplit, Next: entry, Other: int32(len(n.instructions) + 1)})
	}
	n.instructions = append(n.instructions, Instruction{Op: OpFail})
	if alphabet == nil {
		n.alphabet = alphabetOf(n.instructions)
	}
	n.describeGroups()
	return n
}

// numberRuns extends n.runs and n.runBegins for a program that will stand at index base of
// n.instructions, and begins at its own index entry. runs is the result of [runsOf] for the program
// before any reversal.
func (n *nfa) numberRuns(runs []optionalIteration, base, entry int) {
	for pc, r := range runs {
		if r.iterations == 0 || runs[r.first].iterations == 1 {
			continue
		}
		n.runs = append(n.runs, make([]int32, base+pc+1-len(n.runs))...)
		if int(r.first) == pc {
			n.runs[base+pc], n.runBegins = int32(len(n.runBegins)), append(n.runBegins, pc == entry)
		} else {
			n.runs[base+pc] = n.runs[base+int(r.first)]
		}
	}
}

// describeGroups fills n.groups, and sets the Other of each instruction that consumes.
func (n *nfa) describeGroups() {
	sources := newEpsilonSources(n.instructions[:n.entry])
	n.groups = make([]groupMasks, (len(n.instructions)+groupSize-1)/groupSize)
	// certain holds, for each instruction from which only splits lead to an OpMatch, that OpMatch plus 1.
	certain := make([]int32, n.entry+1)
	for pc := range n.entry {
		switch op := n.instructions[pc].Op; {
		case op == OpAssert:
			sources.walk(pc, func(from int32) (isNew bool) {
				looks, bit := &n.groups[from/groupSize].looksBehind, uint32(1)<<(from%groupSize)
				isNew, *looks = *looks&bit == 0, *looks|bit
				return isNew
			})
		case op == OpMatch:
			sources.walk(pc, func(from int32) bool {
				if certain[from] != 0 || n.instructions[from].Op == OpAssert {
					return false
				}
				certain[from] = pc + 1
				return true
			})
		}
	}
	neighbour := int32(1)
	if n.backwards {
		neighbour = -1
	}
	for pc := range n.entry {
		in, masks, bit := &n.instructions[pc], &n.groups[pc/groupSize], uint32(1)<<(pc%groupSize)
		if in.consumes() {
			in.Other = cmp.Or(certain[in.Next], in.Next+1) - 1
		}
		switch {
		case in.consumes() && in.Next == pc+neighbour && in.Other == in.Next:
			masks.plain |= bit
		case in.Op == OpMatch:
			masks.matches |= bit
		case int(pc) < len(n.runs) && n.runs[pc] != 0:
			masks.inRun |= bit
		}
	}
	if slices.ContainsFunc(n.instructions[n.entry:], func(in Instruction) bool { return in.Op == OpSplit && n.looksBehind(in.Next) }) {
		n.groups[n.entry/groupSize].looksBehind |= 1 << (n.entry % groupSize)
	}
}

// looksBehind reports whether the epsilon closure of instruction pc meets an assertion.
func (n *nfa) looksBehind(pc int32) bool {
	return n.groups[pc/groupSize].looksBehind>>(pc%groupSize)&1 != 0
}

// epsilonSources lists, for each instruction of a program, the instructions that lead to it without
// consuming a character. The edge from instruction pc to its Next has the number 2*pc+2, and the
// edge to its Other has 2*pc+3. The number 0 ends a list.
type epsilonSources struct {
	first   []int32 // for each instruction, one edge that leads to it
	sibling []int32 // for each edge, another that leads to the same instruction
	stack   []int32
}

func newEpsilonSources(program []Instruction) *epsilonSources {
	e := &epsilonSources{first: make([]int32, len(program)+1), sibling: make([]int32, 2*len(program)+2)}
	for pc, in := range program {
		if in.Op == OpSplit || in.Op == OpAssert || in.Op == OpSave {
			e.sibling[2*pc+2], e.first[in.Next] = e.first[in.Next], int32(2*pc+2)
		}
		if in.Op == OpSplit {
			e.sibling[2*pc+3], e.first[in.Other] = e.first[in.Other], int32(2*pc+3)
		}
	}
	return e
}

// walk calls visit for instruction pc and then, wherever visit returns true, for the instructions
// that lead to the visited one without consuming a character.
func (e *epsilonSources) walk(pc int32, visit func(pc int32) bool) {
	for e.stack = append(e.stack[:0], pc); len(e.stack) > 0; {
		pc, e.stack = e.stack[len(e.stack)-1], e.stack[:len(e.stack)-1]
		if visit(pc) {
			for edge := e.first[pc]; edge != 0; edge = e.sibling[edge] {
				e.stack = append(e.stack, edge/2-1)
			}
		}
	}
}
