package matching

import "sync/atomic"

// This file holds the loops that run a [lazyDFA] over text. Each has an inner loop for ASCII
// characters whose transitions are known. That loop makes no call, so its variables stay in registers.

// forward reads s from position i until it reaches a state that reports a match, is dead, or is
// unknown. It returns that state, and the position after the last character read. The end of s is
// read as one more character.
func (d *lazyDFA) forward(state uint32, s string, i int) (uint32, int) {
	for {
		cells, next := *d.cells.Load(), unknown
		for ; uint(i) < uint(len(s)); i++ {
			next = atomic.LoadUint32(&cells[state+uint32(d.classes[s[i]])])
			if next%kinds != goesOn {
				break
			}
			state = next
		}
		width := 1
		if next == unknown || i >= len(s) {
			next, width = d.stepAt(state, s, i)
		}
		state, i = next, i+width
		if state%kinds != goesOn {
			return state, i
		}
	}
}

// backward is like forward, but reads from position i towards the start of s. It returns the state,
// and the positions before and after the last character read.
func (d *lazyDFA) backward(state uint32, s string, i int) (_ uint32, before, after int) {
	for {
		cells, next := *d.cells.Load(), unknown
		for ; uint(i-1) < uint(len(s)); i-- {
			next = atomic.LoadUint32(&cells[state+uint32(d.classes[s[i-1]])])
			if next%kinds != goesOn {
				break
			}
			state = next
		}
		width := 1
		if next == unknown || i == 0 {
			var class int
			class, width = d.alphabet.classBefore(s, i)
			next = d.step(state, class)
		}
		if next%kinds != goesOn {
			return next, i - width, i
		}
		state, i = next, i-width
	}
}

// skipUneventful reads s from its start or, if d reads backwards, from its end. It stops before a
// transition that is unknown or reports a match, and returns the state and the number of bytes read.
// The state is dead if s has no match.
func (d *lazyDFA) skipUneventful(s string) (state uint32, read int) {
	if state = d.start(EdgeContext); state%kinds != goesOn {
		return state, 0
	}
	cells, next, i, step := *d.cells.Load(), unknown, 0, 1
	if d.backwards {
		i, step = len(s)-1, -1
	}
	for ; uint(i) < uint(len(s)); i, read = i+step, read+1 {
		if next = atomic.LoadUint32(&cells[state+uint32(d.classes[s[i]])]); next%kinds != goesOn {
			break
		}
		state = next
	}
	if read == len(s) {
		next = atomic.LoadUint32(&cells[state+edgeCell])
	}
	if next == dead {
		return dead, read
	}
	return state, read
}

// reports lists the states that reported a match while an automaton read a stretch of text. Noting
// them takes no branch, whereas stopping at each would be mispredicted.
type reports [64]uint32

// noteForward reads s from position i up to limit, and lists in noted the states that it enters and
// that report a match. The end of s is read as one more character, at len(s). It stops early before
// a transition that is unknown, and after a state that does not go on. It returns the state, the
// position, and the length of the list. limit-i must not exceed len(noted).
func (d *lazyDFA) noteForward(state uint32, s string, i, limit int, noted *reports) (_ uint32, _, count int) {
	cells, next := *d.cells.Load(), unknown
	for text := Clip(s, limit); uint(i) < uint(len(text)); i++ {
		next = atomic.LoadUint32(&cells[state+uint32(d.classes[text[i]])])
		if next&goesOn == 0 {
			break
		}
		state, count = next, noted.note(count, state, next)
	}
	if i == len(s) && i < limit {
		next = atomic.LoadUint32(&cells[state+edgeCell])
	}
	if next != unknown && next&goesOn == 0 {
		return next, i + 1, noted.note(count, state, next)
	}
	return state, i, count
}

// noteBackward is noteForward for reading from the end of s. i and limit are distances from there.
func (d *lazyDFA) noteBackward(state uint32, s string, i, limit int, noted *reports) (_ uint32, _, count int) {
	cells, next := *d.cells.Load(), unknown
	for end := min(limit, len(s)); i < end; i++ {
		next = atomic.LoadUint32(&cells[state+uint32(d.classes[s[len(s)-1-i]])])
		if next&goesOn == 0 {
			break
		}
		state, count = next, noted.note(count, state, next)
	}
	if i == len(s) && i < limit {
		next = atomic.LoadUint32(&cells[state+edgeCell])
	}
	if next != unknown && next&goesOn == 0 {
		return next, i + 1, noted.note(count, state, next)
	}
	return state, i, count
}

// noteSlowly is noteForward or noteBackward, by the direction of d, for any characters. It computes
// the transitions that are new, and stops early only if d is full. It also returns how many
// transitions it found unknown.
func (d *lazyDFA) noteSlowly(state uint32, s string, i, limit int, noted *reports) (_ uint32, _, count, misses int) {
	for cells := *d.cells.Load(); i < limit && state&goesOn != 0; {
		class, width := d.classAfter(s, i)
		next := atomic.LoadUint32(&cells[state+edgeCell+uint32(class)])
		if next == unknown {
			if next = d.step(state, class); next == unknown {
				break
			}
			cells, misses = *d.cells.Load(), misses+1
		}
		state, i, count = next, i+width, noted.note(count, state, next)
	}
	return state, i, count, misses
}

// classAfter returns the class and the width of the character that d reads next, when it has read
// the given number of bytes from the start of s or, if it reads backwards, from the end.
func (d *lazyDFA) classAfter(s string, read int) (class, width int) {
	if d.backwards {
		return d.alphabet.classBefore(s, len(s)-read)
	}
	return d.alphabet.classAt(s, read)
}

// note appends next to the list, which has count elements, if next reports a match and is not the
// same as the state before. It returns the new count.
func (r *reports) note(count int, before, next uint32) int {
	r[uint(count)%uint(len(r))] = next
	reported := int(next & isMatch / isMatch)
	if next == before {
		reported = 0
	}
	return count + reported
}

// An attempt is a run of an automaton with the goal preferred, from one position of a text.
type attempt struct {
	state uint32
	at    int // the position of the next character to read
	// The best match so far is of this pattern, and ends at end. end is -1 if there is none.
	pattern, end int
}

// run advances a until its state does not go on, it reaches position limit, or d is full and lacks
// a transition. The end of s is read as one more character, at len(s).
func (d *lazyDFA) run(a *attempt, s string, limit int) {
	state, last, i, end := a.state, unknown, a.at, a.end
	for state&goesOn != 0 && i < limit {
		cells := *d.cells.Load()
		for text := Clip(s, limit); uint(i) < uint(len(text)) && state&goesOn != 0; i++ {
			next := atomic.LoadUint32(&cells[state+uint32(d.classes[text[i]])])
			if next == unknown {
				break
			}
			if state = next; next&isMatch != 0 {
				last, end = next, i
			}
		}
		if state&goesOn == 0 || i >= limit {
			break
		}
		next, width := d.stepAt(state, s, i)
		if next == unknown {
			break
		}
		if next&isMatch != 0 {
			last, end = next, i
		}
		state, i = next, i+width
	}
	a.state, a.at, a.end = state, i, end
	if last != unknown {
		a.pattern = int((*d.cells.Load())[last+d.width+patternCell])
	}
}

// skipFailing returns the first position from i to last at which an attempt is not known to fail at
// its first character, or last if there is none. last must not exceed len(s).
func (d *lazyDFA) skipFailing(s string, i, last int) int {
	start := d.start(contextAt(s, i-1))
	cells := *d.cells.Load()
	for ; i < last && atomic.LoadUint32(&cells[start+uint32(d.classes[s[i]])]) == dead; i++ {
		if d.startLooksBehind {
			// A start state that is not made yet, or is newer than cells, tells nothing.
			start = d.starts[contextAt(s, i)%ContextCount].Load()
			if start == unknown || int(start+d.width) > len(cells) {
				return i + 1
			}
		}
	}
	return i
}
