package matching

import "slices"

// simulation runs a program breadth first, with at most one thread for each
// instruction. Its memory does not depend on the length of the text.
type simulation struct {
	current, following threads
	// reachedAt holds, for each instruction, one more than the position at
	// which a thread last reached it.
	reachedAt []int
	jobs      []job
	slots     []int // of the thread being extended
}

// threads wait for a character or for their match to be taken, most preferred first.
type threads struct {
	pcs   []int32
	slots []int // a row for each
}

func (t *threads) reset() { t.pcs, t.slots = t.pcs[:0], t.slots[:0] }

// search returns the first match from position from on, or -1.
func (m *simulation) search(p *program, s string, from int, anchored bool, groups []int) (start, end int) {
	width := max(len(groups), 1) // slot 0, the start, is always kept
	m.slots = slices.Grow(m.slots[:0], width)[:width]
	m.reachedAt = append(m.reachedAt[:0], make([]int, len(p.instructions))...)
	m.current.reset()
	start, end = -1, -1
	for i := from; ; {
		if start < 0 && (!anchored || i == from) {
			if len(m.current.pcs) == 0 && !anchored {
				i = p.nextStart(s, i)
			}
			Unset(m.slots)
			m.slots[0] = i
			m.extend(p, &m.current, 0, s, i)
		} else if len(m.current.pcs) == 0 {
			break
		}
		char, size := charAt(s, i)
		m.following.reset()
		for n, pc := range m.current.pcs {
			in, slots := &p.instructions[pc], m.current.slots[n*width:][:width]
			if in.op == opMatch {
				start, end = slots[0], i
				copy(groups, slots)
				break // the threads after this one are less preferred
			}
			if size > 0 && in.accepts(char) {
				copy(m.slots, slots)
				m.extend(p, &m.following, int(in.next), s, i+size)
			}
		}
		if size == 0 {
			break
		}
		m.current, m.following, i = m.following, m.current, i+size
	}
	if start >= 0 && groups != nil {
		groups[1] = end
	}
	return start, end
}

// extend adds the threads that pc leads to at position i without consuming anything.
func (m *simulation) extend(p *program, to *threads, pc int, s string, i int) {
	jobs := m.jobs[:0]
	for {
		for alive := true; alive && m.reachedAt[pc] != i+1; {
			m.reachedAt[pc] = i + 1
			in := &p.instructions[pc]
			switch in.op {
			case opSplit:
				jobs = append(jobs, job{pc: int(in.other)})
			case opSave:
				if slot := int(in.arg); slot < len(m.slots) {
					jobs = append(jobs, job{^slot, m.slots[slot]})
					m.slots[slot] = i
				}
			case opAssert:
				alive = in.holds(s, i)
			default:
				to.pcs, to.slots, alive = append(to.pcs, int32(pc)), append(to.slots, m.slots...), false
			}
			pc = int(in.next)
		}
		for pc = -1; pc < 0; jobs = jobs[:len(jobs)-1] {
			if len(jobs) == 0 {
				m.jobs = jobs
				return
			}
			last := jobs[len(jobs)-1]
			if pc = last.pc; pc < 0 {
				m.slots[^pc] = last.at
			}
		}
	}
}
