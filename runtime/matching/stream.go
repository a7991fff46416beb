package matching

import (
	"slices"
	"unicode/utf8"
)

// A Stream tells whether a pattern matches in a text that arrives in pieces. It simulates the NFA,
// and keeps its threads between calls, so that it reads each character once.
type Stream struct {
	program *program
	read    int     // how many bytes of the text have been consumed for good
	threads []int32 // the instructions that are active at position read
	matched bool    // a match ended before read, which more text cannot undo

	closure Closure
}

// NewStream returns a stream for a program in the form of [Engine.Program].
func NewStream(text string) *Stream {
	p := decodeProgram(text)
	return &Stream{program: p, closure: NewClosure(p.instructions)}
}

// Matches reports whether the pattern matches in s, which is all the text so far. The s of the
// previous call must be a prefix of it.
func (m *Stream) Matches(s string) bool {
	for !m.matched && utf8.FullRuneInString(s[m.read:]) {
		m.threads, m.read, m.matched = m.advance(m.threads, s, m.read)
	}
	// More text may still follow, and may complete a character that is cut off. So read the rest
	// with a copy of the threads.
	threads, matched := slices.Clone(m.threads), m.matched
	for i, atEnd := m.read, false; !matched && !atEnd; {
		atEnd = i == len(s)
		threads, i, matched = m.advance(threads, s, i)
	}
	return matched
}

// advance moves threads, and a new thread for a match that starts at i, over the character at
// position i. It returns the next threads, in the same memory, and the position after the
// character. It also reports whether a match ends at i.
func (m *Stream) advance(threads []int32, s string, i int) (_ []int32, after int, matched bool) {
	char, width := charAt(s, i)
	m.closure.Reset()
	for _, pc := range threads {
		m.closure.Push(pc)
	}
	m.closure.Push(0)
	threads = threads[:0]
	holds := func(a Assertion) bool { return a.holdsAt(s, i) }
	for pc := m.closure.Next(holds); pc >= 0; pc = m.closure.Next(holds) {
		in := &m.program.instructions[pc]
		if in.Op == OpMatch {
			return threads, i + width, true
		}
		if width > 0 && in.accepts(char) {
			threads = append(threads, in.Next)
		}
	}
	return threads, i + width, false
}
