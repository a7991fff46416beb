package matching

import (
	"math"
	"slices"
)

// lookBacktracker runs a program with lookaround by plain backtracking, within a budget that grows
// with the stretch of text that it has seen. It takes one instruction at a time, and so can run what
// a [backtracker] cannot: loops with an empty body, atomic groups, and any body of a lookaround.
type lookBacktracker struct {
	*lookProgram
	lookBudget
	text string
	jobs []job
	// registers begins with the slots of the groups, of which there are slots. After those it holds,
	// for each cyclic instruction, the position at which the current path last passed it.
	registers []int
	slots     int
}

// job is an entry on the stack of a [lookBacktracker], of one of two kinds. If pc is not negative, it
// is a choice: try instruction pc at each position from at down to least. Otherwise it undoes a
// change: put the value at back into register ^pc.
type job struct{ pc, at, least int }

// lookBudget records how much a [lookBacktracker] has done in one text.
type lookBudget struct {
	spent       int // 1 for each instruction run, and for each byte that a loop has passed over
	allowed     int // the allowance when it was last computed
	first, last int // the least and the greatest position seen
}

// allowance returns how much may be spent on a stretch of the given length: about what the tables
// would cost for it.
func (p *lookProgram) allowance(length int) int {
	const grace, leastPerByte = 16, 16
	perByte := leastPerByte + len(p.steps)
	return (grace + min(length, math.MaxInt/4/perByte)) * perByte
}

// overspent records that position i has been seen, and reports whether the budget has run out.
func (b *lookBacktracker) overspent(i int) bool {
	b.first, b.last = min(b.first, i), max(b.last, i)
	if b.spent > b.allowed {
		b.allowed = b.allowance(b.last - b.first)
	}
	return b.spent > b.allowed
}

// find returns the start and end of the first match in s that starts between the positions from and
// last, or -1 and -1. It leaves the first slots offsets of the match's groups in b.registers. If it
// gives up, it returns the first start that it has not ruled out, and undecided.
func (b *lookBacktracker) find(s string, from, last, slots int) (start, end int) {
	b.text, b.slots, b.jobs = s, slots, b.jobs[:0]
	size := slots
	if b.hasCycles {
		size += len(b.steps)
	}
	b.registers = slices.Grow(b.registers[:0], size)[:size]
	Unset(b.registers)
	for start = from; start <= last; start = stepOver(s, start) {
		for first := &b.steps[0]; start < last && first.refuses(s, start); {
			start++
		}
		if _, end = b.run(0, start, false); end != -1 {
			return start, end
		}
	}
	return -1, -1
}

// run follows the preferred path from instruction pc at position i to the end of the innermost
// atomic group, lookaround or pattern around pc. It returns the instruction after that end and the
// position there. The position is -1 if no path gets there, and undecided if the budget ran out.
func (b *lookBacktracker) run(pc int32, i int, backward bool) (int32, int) {
	s, base, behind := b.text, len(b.jobs), 0
	if backward {
		behind = 1 // the next byte to read is s[i-behind]
	}
	for mostJobs := max(len(s)/32, 1<<12); len(b.jobs) < mostJobs; {
		step, alive := &b.steps[pc], true
		b.spent++
		if step.cyclic {
			alive = b.registers[b.slots+int(pc)] != i
			b.set(b.slots+int(pc), i)
		}
		pc = step.Next
		switch op := step.Op; {
		case !alive:
		case op == OpChar || op == OpCharSet:
			if backward {
				i, alive = step.consumeBefore(s, i)
			} else {
				i, alive = step.consume(s, i)
			}
		case op == OpSplit:
			switch next := &b.steps[pc]; {
			case next.refuses(s, i-behind):
				pc = step.Other
			case step.loops && !backward:
				least := i
				pc, i = step.Other, next.skip(s, i)
				b.spent += i - least
				if i > least && !step.possessive {
					b.jobs = append(b.jobs, job{int(pc), i - 1, least})
				}
			case !b.steps[step.Other].refuses(s, i-behind):
				b.jobs = append(b.jobs, job{int(step.Other), i, i})
			}
		case op == OpSave:
			if int(step.Arg) < b.slots {
				b.set(int(step.Arg), i)
			}
		case op == OpAssert:
			alive = step.assertion().holdsAt(s, i)
		case op == OpFail:
			alive = false
		case op == OpMatch || op == opLeave:
			if b.overspent(i) {
				return 0, undecided
			}
			b.commit(base)
			return pc, i
		case op == opEnter:
			after, end := b.run(pc, i, backward)
			if end == undecided {
				return 0, undecided
			}
			if alive = end >= 0; alive {
				pc, i = after, end
			}
		default:
			_, end := b.run(step.Arg, i, b.bodies[step.body].backward)
			if end == undecided {
				return 0, undecided
			}
			alive = (end >= 0) != step.negated()
		}
		if alive {
			continue
		}
		if b.overspent(i) {
			return 0, undecided
		}
		if pc, i = b.resume(base); i < 0 {
			return 0, -1
		}
	}
	return 0, undecided
}

// set changes a register, in a way that backtracking undoes.
func (b *lookBacktracker) set(register, value int) {
	b.jobs = append(b.jobs, job{pc: ^register, at: b.registers[register]})
	b.registers[register] = value
}

// commit drops the open choices in b.jobs[base:], as the atomic group or lookaround that made them
// has matched. Its groups stay set, and can still be undone. Its passes of cyclic instructions are
// forgotten, so that it can run afresh at the same position.
func (b *lookBacktracker) commit(base int) {
	for _, j := range slices.Backward(b.jobs[base:]) {
		if ^j.pc >= b.slots {
			b.registers[^j.pc] = j.at
		}
	}
	kept := slices.DeleteFunc(b.jobs[base:], func(j job) bool { return j.pc >= 0 || ^j.pc >= b.slots })
	b.jobs = b.jobs[:base+len(kept)]
}

// resume backtracks to the latest open choice in b.jobs[base:], and returns its instruction and
// position. The position is -1 if no choice is left.
func (b *lookBacktracker) resume(base int) (pc int32, i int) {
	for ; len(b.jobs) > base; b.jobs = b.jobs[:len(b.jobs)-1] {
		last := &b.jobs[len(b.jobs)-1]
		if last.pc < 0 {
			b.registers[^last.pc] = last.at
			continue
		}
		// A loop gives back characters down to the position last.least.
		pc, i = int32(last.pc), last.at
		for i > last.least && (b.steps[pc].refuses(b.text, i) || InsideChar(b.text, i)) {
			i--
		}
		last.at = i - 1
		if i == last.least {
			b.jobs = b.jobs[:len(b.jobs)-1]
		}
		return pc, i
	}
	return 0, -1
}
