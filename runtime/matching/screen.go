package matching

import "strings"

// Screen holds quick tests that can prove that a text has no match. Backtracking is slowest on a
// text that almost matches, such as a log line that is cut short: it tries every other way to
// match the line's beginning, from every start, and each way fails at the same place. So generated
// code consults a Screen once it sees signs of such a text. A text that matches without much
// backtracking never pays for the tests.
//
// The first test looks for the pattern's required literals. Every match of `(\w+) "(.*?)" "(.*?)"`
// contains ` "`, `" "` and `"`, in that order and without overlap. The text `get "a" "b` has no
// quote after its `" "`, so three substring searches rule it out. The second test runs the
// forward DFA of the pattern's [Engine]. That is slower, but finds every text without a match.
type Screen struct {
	// Literals are texts that every match contains, in this order and without overlap.
	Literals []string
	// Engine supplies the DFA. If it is nil, only the literals are tested. For a pattern with
	// lookaround, Engine runs a relaxed pattern, which matches wherever the real one does.
	Engine *Engine
	// Eager makes [Budget.Hopeless] run both tests however little the search has backtracked. Tests
	// set it to reach the screen on short texts.
	Eager bool
}

// screening records what one search has learnt from its [Screen]. Each test runs at most once in a
// search, and reads no further than the end of the next match, so searches stay linear.
type screening struct {
	screen *Screen
	from   int // the text position at which the search began
	began  int // the value of Budget.Left at that time
	// RuledOut says that a test has proved that the search will find no match.
	RuledOut                bool
	triedLiterals, triedDFA bool
}

// Strained reports whether the search has backtracked over more bytes than the text s has. Looking
// for the required literals then costs little in comparison.
func (m *Budget) Strained(s string) bool {
	const grace = 32
	return m.began-m.Left > len(s)+grace
}

// LacksLiteral reports whether the search of s is ruled out, after looking for the screen's
// required literals if that has not been done yet.
//
//go:noinline
func (m *Budget) LacksLiteral(s string) bool {
	if m.triedLiterals {
		return m.RuledOut
	}
	m.triedLiterals, s = true, s[min(m.from, len(s)):]
	for _, literal := range m.screen.Literals {
		at := strings.Index(s, literal)
		if at < 0 {
			m.RuledOut = true
			break
		}
		s = s[at+len(literal):]
	}
	return m.RuledOut
}

// Hopeless reports whether the screen proves that the search of s will find no match. It runs a
// test only if the test is cheap beside the work that the search has already wasted.
//
//go:noinline
func (m *Budget) Hopeless(s string) bool {
	// In a text longer than longLine, the literals may be far away, and the search's own filter is
	// the faster way to get there. The DFA waits for dfaPerByte units of backtracking for each byte.
	const longLine, dfaPerByte, dfaGrace = 1024, 2, 64
	if (len(s) <= longLine || m.Strained(s) || m.screen.Eager) && m.LacksLiteral(s) {
		return true
	}
	engine := m.screen.Engine
	if engine != nil && !m.triedDFA && ((m.began-m.Left-dfaGrace)/dfaPerByte > len(s) || m.screen.Eager) {
		from := m.from
		for InsideChar(s, from) {
			from++
		}
		m.triedDFA, m.RuledOut = true, !engine.Matches(s, from, engine.Anchored)
	}
	return m.RuledOut
}
