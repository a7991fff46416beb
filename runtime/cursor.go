package rulegen

import "math/bits"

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

// Redo counts one step, and the given number of bytes that will be read again.
func (c Cursor) Redo(bytes int) Cursor {
	c.work += bytes + 1
	return c
}

// Overrun reports whether the work redone is out of proportion to s. A count
// that has wrapped round on a 32-bit machine is.
func (c Cursor) Overrun(s string) bool { return uint(c.work) > uint(len(s)+workGrace)<<workShift }

// credit gives generated code another chance, after an Engine has passed the
// given number of bytes: one hard spot does not slow the rest of a long text.
func (c Cursor) credit(bytes int) Cursor {
	c.work = max(0, c.work-bytes<<workShift)
	return c
}
