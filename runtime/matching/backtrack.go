package matching

import "slices"

// backtracker runs a program depth first, as generated code would. Backtracking is the fastest way
// through ordinary text. The backtracker gives up on a text that makes it redo too much work.
type backtracker struct {
	jobs   []job
	groups []int
	// credit is the backtracking budget: the work that may still be redone. It grows whenever the
	// search gets past reached, the furthest position so far.
	credit, reached int
}

// job is an entry on the backtracking stack, of one of two kinds. If pc is not negative, it is a
// choice: try instruction pc at each position from at down to least. Otherwise it undoes a capture:
// put the value at back into slot ^pc of the groups.
type job struct{ pc, at, least int }

// Backtrack searches s for p by backtracking, and is the value for Engine.Shortcut. It returns the
// start and end of the first match at or after start (exactly at start, if anchored is set), or -1
// and -1. slots is how many group offsets to record in b.groups, two for each group. If it gives
// up, it returns the first start that it has not ruled out, and undecided.
func Backtrack(b *backtracker, p *program, s string, start int, anchored bool, slots int) (int, int) {
	p.hinting.Do(func() { p.hints = newHints(p.instructions) })
	if p.hints == nil {
		return start, undecided
	}
	groups := slices.Grow(b.groups[:0], slots)[:slots]
	b.groups, b.credit, b.reached = groups, 128+len(p.instructions), start
	Unset(groups)
	for {
		for !anchored && start < len(s) && p.hints[0].refuses(s, start) {
			start++
		}
		switch end := b.attempt(p, s, start, groups); {
		case end != -1:
			return start, end
		case anchored || start == len(s):
			return -1, -1
		}
		start = NextChar(s, start)
	}
}

// attempt returns the end of the preferred match that begins at start. It returns -1 if there is
// none, and undecided if it has run out of budget or stack.
func (b *backtracker) attempt(p *program, s string, start int, groups []int) int {
	instructions, mostJobs := p.hints, max(len(s)/8, 1<<12)
	b.jobs = b.jobs[:0]
	for pc, i := 0, start; len(b.jobs) < mostJobs; {
		in, alive := &instructions[pc], true
		pc = int(in.Next)
		switch in.Op {
		case OpSplit:
			switch next := &instructions[pc]; {
			case next.refuses(s, i):
				pc = int(in.Other)
			case in.loops:
				least := i
				pc, i = int(in.Other), next.skip(s, i)
				if i > least && !in.possessive {
					b.jobs = append(b.jobs, job{pc, i - 1, least})
				}
			case !instructions[in.Other].refuses(s, i):
				b.jobs = append(b.jobs, job{int(in.Other), i, i})
			}
		case OpSave:
			if slot := int(in.Arg); slot < len(groups) {
				b.jobs = append(b.jobs, job{pc: ^slot, at: groups[slot]})
				groups[slot] = i
			}
		case OpAssert:
			alive = in.assertion().holdsAt(s, i)
		case OpMatch:
			return i
		default:
			i, alive = in.consume(s, i)
		}
		if alive {
			continue
		}
		failedAt := i
		pc, i = b.resume(p, s, start, groups)
		if !b.afford(p, failedAt, i) {
			return undecided
		}
		if pc < 0 {
			return -1
		}
	}
	return undecided
}

// resume backtracks: it undoes the captures made since the latest open choice, and returns the
// instruction and position of that choice. If no choice is left, it returns -1 and start.
func (b *backtracker) resume(p *program, s string, start int, groups []int) (pc, i int) {
	for len(b.jobs) > 0 && b.jobs[len(b.jobs)-1].pc < 0 {
		saved := b.jobs[len(b.jobs)-1]
		groups[^saved.pc], b.jobs = saved.at, b.jobs[:len(b.jobs)-1]
	}
	if len(b.jobs) == 0 {
		return -1, start
	}
	last := &b.jobs[len(b.jobs)-1]
	pc, i = last.pc, last.at
	for in := &p.hints[pc]; i > last.least && (in.refuses(s, i) || InsideChar(s, i)); {
		i--
	}
	last.at = i - 1
	if i == last.least {
		b.jobs = b.jobs[:len(b.jobs)-1]
	}
	return pc, i
}

// afford charges b.credit for backtracking from the text position from to the position to: 1, plus
// 1 for each byte to be read again. It first adds credit for any progress past b.reached. It
// returns false if the credit is overdrawn.
func (b *backtracker) afford(p *program, from, to int) bool {
	if from > b.reached {
		// A larger program earns more for each byte, because the automata that would take over are
		// slower for it too.
		b.credit += min(from-b.reached, 1<<16) * (3 + min(len(p.instructions)/128, 1<<10))
		b.credit, b.reached = min(b.credit, 1<<30), from
	}
	b.credit -= 1 + max(from-to, 0)
	return b.credit >= 0
}
