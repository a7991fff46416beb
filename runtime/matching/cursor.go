package matching

import "math/bits"

// Cursor carries state from one search to the next search of the same text: the candidates that a
// filter has already found, and the backtracking budget already spent. A candidate is a position
// that has passed the filter.
//
//rulegen:partial
type Cursor struct {
	// Bit i of Mask marks position Base+i as a candidate.
	Base int
	Mask uint64
	work int
	//rulegen:optional
	progress *lookProgress // what a LookEngine has learnt about the text, or nil
}

// Passed reports whether all the candidates in the cursor lie before position i, so that the filter
// must be run again.
func (c Cursor) Passed(i int) bool { return c.Mask>>uint(i-c.Base) == 0 }

// Candidate returns the first position at or after i that c.Mask marks as having passed the filter.
// Passed(i) must be false.
func (c Cursor) Candidate(i int) int {
	return i + bits.TrailingZeros64(c.Mask>>(uint(i-c.Base)&63))
}

// UnfilteredSpan is the number of bytes for which a search does without its filter after
// [Cursor.Crowded] has reported true.
const UnfilteredSpan = 1024

// Crowded reports whether more than 24 of the 64 positions in c.Mask have passed the filter.
// Stepping back from each of them to the start of a match then costs more than trying every
// position.
func (c Cursor) Crowded() bool {
	const crowd = 24
	return bits.OnesCount64(c.Mask) > crowd
}

// Leaky reports whether the filter has found so many candidates that a plain search for the
// pattern's literal prefix is likely to be faster.
func (c Cursor) Leaky() bool {
	const few = 6
	return bits.OnesCount64(c.Mask) > few
}
