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

	reached []uint64 // for each instruction, the last round that came to it
	round   uint64
	stack   []int32
}

// NewStream returns a stream for a program in the form of [Engine.Program].
func NewStream(text string) *Stream {
	p := decodeProgram(text)
	return &Stream{program: p, reached: make([]uint64, len(p.instructions))}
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
	stack, threads := append(append(m.stack[:0], threads...), 0), threads[:0]
	m.round++
	for len(stack) > 0 && !matched {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if m.reached[pc] == m.round {
			continue
		}
		m.reached[pc] = m.round
		switch in := &m.program.instructions[pc]; {
		case in.op == opSplit:
			stack = append(stack, in.next, in.other)
		case in.op == opSave, in.op == opAssert && in.holds(s, i):
			stack = append(stack, in.next)
		case in.op == opMatch:
			matched = true
		case width > 0 && in.accepts(char):
			threads = append(threads, in.next)
		}
	}
	m.stack = stack
	return threads, i + width, matched
}
