package matching

import "slices"

// backtracker runs a program depth first. It remembers each (join, position)
// pair that it has tried, and so never tries one twice.
type backtracker struct {
	jobs []job
	// tried has a row of bits for each position from origin on. It is extended
	// and cleared as the search advances, so a near match in a long text is cheap.
	tried  []uint64
	origin int
}

// job is something to come back to: instruction pc at position at or, where pc
// is negative, the value at to put back into slot ^pc of the groups.
type job struct{ pc, at int }

// outOfMemory is the end that a search reports when it would need more memory
// than suits the length of its text.
const outOfMemory = -2

// search returns the first match from start on, or -1. With outOfMemory it
// returns the first start that it has not ruled out.
func (b *backtracker) search(p *program, s string, start int, anchored bool, groups []int) (int, int) {
	b.tried, b.origin = b.tried[:0], start
	Unset(groups)
	for {
		if !anchored {
			start = p.nextStart(s, start)
		}
		if uint64(start-b.origin)*uint64(p.joins) >= uint64(len(b.tried))*64 {
			b.tried, b.origin = b.tried[:0], start // all that is remembered lies behind
		}
		end := b.attempt(p, s, start, groups)
		if end >= 0 && groups != nil {
			groups[0], groups[1] = start, end
		}
		switch {
		case end != -1:
			return start, end
		case anchored || start == len(s):
			return -1, -1
		}
		start = NextChar(s, start)
	}
}

// attempt returns the end of the preferred match at start, -1 or outOfMemory.
func (b *backtracker) attempt(p *program, s string, start int, groups []int) int {
	// The jobs and the remembered words may each take 4 bytes for a byte of text.
	mostJobs := max(len(s)/4, 1<<14)
	mostWords := 2 * uint64(mostJobs)
	b.jobs = append(b.jobs[:0], job{0, start})
	for len(b.jobs) > 0 {
		pc, i := b.jobs[len(b.jobs)-1].pc, b.jobs[len(b.jobs)-1].at
		if b.jobs = b.jobs[:len(b.jobs)-1]; pc < 0 {
			groups[^pc] = i
			continue
		}
		for alive := true; alive; {
			in := &p.instructions[pc]
			switch pc = int(in.next); in.op {
			case opSplit:
				if in.arg != noJoin {
					bit := uint64(i-b.origin)*uint64(p.joins) + uint64(in.arg)
					if bit/64 >= mostWords {
						return outOfMemory
					}
					if alive = b.firstTry(int(bit/64), 1<<(bit%64)); !alive {
						break
					}
				}
				switch {
				case p.instructions[pc].refuses(s, i):
					pc = int(in.other)
				case len(b.jobs) >= mostJobs:
					return outOfMemory
				default:
					b.push(job{int(in.other), i})
				}
			case opSave:
				if slot := int(in.arg); slot < len(groups) {
					b.push(job{^slot, groups[slot]})
					groups[slot] = i
				}
			case opAssert:
				alive = in.holds(s, i)
			case opMatch:
				return i
			default:
				char, width := charAt(s, i)
				alive, i = width > 0 && in.accepts(char), i+width
			}
		}
	}
	return -1
}

func (b *backtracker) push(j job) {
	if len(b.jobs) == cap(b.jobs) {
		b.jobs = slices.Grow(b.jobs, len(b.jobs))
	}
	b.jobs = append(b.jobs, j)
}

// firstTry sets a bit of tried and reports whether it was clear.
func (b *backtracker) firstTry(word int, bit uint64) bool {
	if known := len(b.tried); word >= known {
		if word >= cap(b.tried) {
			b.tried = slices.Grow(b.tried, 2*(word+1)-known)
		}
		b.tried = b.tried[:word+1]
		clear(b.tried[known:])
	}
	before := b.tried[word]
	b.tried[word] |= bit
	return before&bit == 0
}
