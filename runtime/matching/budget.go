package matching

import "math"

// Budget is the backtracking budget of generated code: it limits the work that the code may redo
// before an [Engine] takes over, which keeps the search linear. The budget grows with each byte of
// progress through the text. So one hard spot wastes little time however long the text is, and does
// not slow the searches after it.
//
//rulegen:partial
type Budget struct {
	// Left is the work that may still be redone. Each backtrack costs 1, plus 1 for each byte that
	// will be read again.
	Left    int
	reached int // the furthest position for which Left has been credited
	givenUp bool
	screening
}

// allowance returns how much backtracking, in the units of [Budget.Left], all searches of s
// together may have done by the time they get to the byte offset reached.
func allowance(s string, reached int) int {
	const perByte, grace, headStart = 2, 2048, 64
	// The Engine has no filter, so handing over costs more in a long text. Such a text gets a
	// larger head start.
	return grace + len(s)/headStart + perByte*min(reached, math.MaxInt/(2*perByte))
}

// Begin fills the zero Budget m for a search of s from position start. The search gets the allowance
// up to start, less what c records that earlier searches of s have spent. screen may be nil.
//
// A Budget is never passed by value: the processor stalls when it copies, in wide pieces, a struct
// whose fields it has just written one by one.
func (m *Budget) Begin(s string, start int, c Cursor, screen *Screen) {
	left := allowance(s, start) - c.work
	m.Left, m.reached = left, start
	m.screen, m.from, m.began = screen, start, left
}

// Exhausted adds to m.Left the backtracking that the search has earned by getting to position i of
// s, and reports whether m.Left is still negative. After GiveUp it adds nothing. It also reports
// true if the search has a [Screen] and s lacks one of its required literals.
//
//go:noinline
func (m *Budget) Exhausted(s string, i int) bool {
	if m.screen != nil && m.LacksLiteral(s) {
		return true
	}
	if i > m.reached && !m.givenUp {
		m.Left, m.reached = m.Left+allowance(s, i)-allowance(s, m.reached), i
	}
	return m.Left < 0
}

// GiveUp empties the budget for good. A function that matches part of a pattern cannot hand over to
// the Engine by itself, so it calls GiveUp and fails. Its callers then hand over at their next
// backtrack.
func (m *Budget) GiveUp() { m.Left, m.givenUp = math.MinInt/2, true }

// GivenUp reports whether GiveUp was called.
func (m *Budget) GivenUp() bool { return m.givenUp }

// After returns the cursor updated with the work that a search of s has spent from m, so that the
// next search of s does not get that work again.
func (c Cursor) After(s string, m *Budget) Cursor {
	c.work = allowance(s, m.reached) - max(m.Left, 0)
	return c
}

// HandOver returns the cursor marked to say that all later searches of the same text are left to
// the engine.
func (c Cursor) HandOver() Cursor {
	c.work = math.MaxInt
	return c
}

// HandedOver reports whether c comes from [Cursor.HandOver].
func (c Cursor) HandedOver() bool { return c.work == math.MaxInt }
