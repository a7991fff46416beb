package matching

import "math"

// Budget limits the work that generated code redoes before an Engine takes
// over. Work is earned by progress through the text, so a hard spot costs
// little however long the text is, and does not slow the searches after it.
//
//rulegen:partial
type Budget struct {
	// Left is what may still be redone. Going back costs one, and one more for
	// each byte that will be read again.
	Left    int
	reached int
	givenUp bool
}

// allowance returns how much work the searches of s may redo up to a position.
func allowance(s string, reached int) int {
	const perByte, grace, headStart = 2, 2048, 64
	// Handing over loses the filter for the rest of a search, so a long text starts with more.
	return grace + len(s)/headStart + perByte*min(reached, math.MaxInt/(2*perByte))
}

// Budget returns the budget of a search of s from start.
func (c Cursor) Budget(s string, start int) Budget {
	return Budget{Left: allowance(s, start) - c.work, reached: start}
}

// Exhausted adds what reaching i has earned, and reports whether that is too little.
//
//go:noinline
func (m *Budget) Exhausted(s string, i int) bool {
	if i > m.reached && !m.givenUp {
		m.Left, m.reached = m.Left+allowance(s, i)-allowance(s, m.reached), i
	}
	return m.Left < 0
}

// GiveUp ends the work for good. A part of a pattern does so before it fails,
// so that its callers hand over when they next go back.
func (m *Budget) GiveUp() { m.Left, m.givenUp = math.MinInt/2, true }

// GivenUp reports whether GiveUp was called.
func (m *Budget) GivenUp() bool { return m.givenUp }

// After returns the cursor with the work that a search of s has redone.
func (c Cursor) After(s string, m Budget) Cursor {
	c.work = allowance(s, m.reached) - max(m.Left, 0)
	return c
}
