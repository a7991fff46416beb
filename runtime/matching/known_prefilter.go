package matching

import "strings"

// Prefilter says where the matches of a pattern can start. It is data for what a generated search
// does in code. For \w+@x, Filter finds "@x", and Back steps from there over the word before it.
// The zero Prefilter allows every position.
type Prefilter struct {
	// Filter, if set, finds the candidates: positions of which every match contains one.
	Filter interface {
		Next(s string, from int) (base int, mask uint64)
	}
	// Distance is the least number of bytes from the start of a match to its candidate. It is -1 if
	// the candidate is the byte before the match.
	Distance int
	// Back leads from a candidate to the earliest start of a match. It is empty if Distance is exact.
	Back []Step
	// FromEnd, for a pattern that ends in $, leads from the end of the text to the earliest start.
	FromEnd []Step
	// Prefix, for a pattern that starts with ^, is text that every match begins with.
	Prefix string
}

// A Step moves backwards over up to Max bytes, or any number if Max is negative, that are all in a
// set. Byte b is in the set if bit b%64 of Bytes[b/64] is 1.
type Step struct {
	Bytes [4]uint64
	Max   int
}

// stepBack returns the position to which steps lead from position i of s, but not less than floor.
func stepBack(s string, floor, i int, steps []Step) int {
	for k := range steps {
		step, limit := &steps[k], floor
		if step.Max >= 0 {
			limit = max(floor, i-step.Max)
		}
		for i > limit && step.Bytes[s[i-1]/64]>>(s[i-1]%64)&1 != 0 {
			i--
		}
	}
	return i
}

// nearEnd returns the first position from from on at which f.FromEnd lets a match start.
func (f *Prefilter) nearEnd(s string, from int) int {
	if f.FromEnd == nil {
		return from
	}
	return stepBack(s, from, len(s), f.FromEnd)
}

// next returns the first position from from on at which a match may start, or -1, and the candidate
// that the position was found from. Without a Filter, the candidate is the end of s. cursor keeps
// the Filter's other candidates for the next call.
func (f *Prefilter) next(s string, from int, cursor *Cursor) (start, candidate int) {
	switch {
	case !strings.HasPrefix(s, f.Prefix):
		return -1, -1
	case f.Filter == nil:
		start, candidate = from, len(s)
	case from+f.Distance < 0:
		start, candidate = 0, 0 // No byte stands before a match at the start of the text.
	default:
		candidate = from + f.Distance
		if cursor.Passed(candidate) {
			cursor.Base, cursor.Mask = f.Filter.Next(s, candidate)
			if cursor.Mask == 0 {
				return -1, -1
			}
			candidate = cursor.Base
		}
		candidate = cursor.Candidate(candidate)
		start = candidate - f.Distance
		if f.Back != nil {
			start = stepBack(s, from, candidate, f.Back)
		}
	}
	for InsideChar(s, start) {
		start++
	}
	return start, candidate
}
