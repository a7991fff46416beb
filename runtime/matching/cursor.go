package matching

import "math/bits"

// Cursor is what one search leaves for the next on the same text: the
// candidates that a filter has found, and the work done so far.
//
//rulegen:partial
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
