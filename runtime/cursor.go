package rulegen

import (
	"math"
	"math/bits"
)

// Cursor is what one search leaves for the next on the same text: the
// candidates that a filter has found, and the work done so far.
type Cursor struct {
	// Bit i of Mask marks position Base+i as a candidate.
	Base int
	Mask uint64
	work int
}

// Passed reports whether the cursor knows of no candidate from i on.
func (c Cursor) Passed(i int) bool { return c.Mask>>uint(i-c.Base) == 0 }

// Candidate returns the first known candidate from i on. Passed(i) must be false.
func (c Cursor) Candidate(i int) int {
	return i + bits.TrailingZeros64(c.Mask>>(uint(i-c.Base)&63))
}

// UnfilteredSpan is for how many bytes a filter that is not paying stays off.
const UnfilteredSpan = 1024

// Crowded reports whether candidates are so dense that looking back from each
// costs more than trying every position.
func (c Cursor) Crowded() bool {
	const crowd = 24
	return bits.OnesCount64(c.Mask) > crowd
}

// Leaky reports whether a filter for rare bytes has let so many through that a
// plain search for the pattern's literal prefix is the better bet.
func (c Cursor) Leaky() bool {
	const few = 6
	return bits.OnesCount64(c.Mask) > few
}

// Generated code may redo 1<<workShift steps for each byte of its text, and
// for workGrace bytes more, before an Engine takes over.
const (
	workShift = 3
	workGrace = 256
)

func workLimit(s string) int {
	return (min(len(s), math.MaxInt>>workShift-workGrace) + workGrace) << workShift
}

// Budget returns how much work a search of s may still redo. Going back costs
// one, and one more for each byte that will be read again.
func (c Cursor) Budget(s string) int { return workLimit(s) - c.work }

// WithBudget notes what a search has left of its Budget.
func (c Cursor) WithBudget(s string, left int) Cursor {
	c.work = workLimit(s) - max(left, 0)
	return c
}

// credit gives generated code another chance, after an Engine has passed the
// given number of bytes: one hard spot does not slow the rest of a long text.
func (c Cursor) credit(bytes int) Cursor {
	c.work -= min(max(bytes, 0), c.work>>workShift) << workShift
	return c
}
