package matching

import (
	"slices"
	"unicode/utf8"
)

// A Stream tells whether a pattern matches in a text that grows, and reads each character once.
type Stream struct {
	program *program
	read    int
	threads []int32 // the instructions that wait at read
	matched bool    // before read, so that no more text can change it

	closure Closure
}

// NewStream returns a stream for a program in the form of [Engine.Program].
func NewStream(text string) *Stream {
	p := decodeProgram(text)
	return &Stream{program: p, closure: NewClosure(p.instructions)}
}

// Matches reports whether the pattern matches in s, which starts with the text of the last call.
func (m *Stream) Matches(s string) bool {
	for !m.matched && utf8.FullRuneInString(s[m.read:]) {
		m.threads, m.read, m.matched = m.advance(m.threads, s, m.read)
	}
	// The end of the text, and a character that it may cut, count only for now.
	threads, matched := slices.Clone(m.threads), m.matched
	for i, atEnd := m.read, false; !matched && !atEnd; {
		atEnd = i == len(s)
		threads, i, matched = m.advance(threads, s, i)
	}
	return matched
}

// advance takes threads, and a new one, past the character at i. It reuses their memory.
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
