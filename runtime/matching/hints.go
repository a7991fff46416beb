package matching

import (
	"slices"
	"unicode/utf8"
)

// hinted is an instruction with precomputed hints that let the backtracker skip hopeless choices.
type hinted struct {
	Instruction
	// loops marks the split of a greedy loop over a single character, such as a*. possessive marks
	// a split whose two branches cannot begin with the same byte, so that such a loop never needs
	// to give a character back.
	loops, possessive bool
	// firstBytes has a bit for each byte that can come next in a match from this instruction. The
	// bits for the bytes beyond ASCII are either all set or all clear.
	firstBytes [4]uint64
}

// newHints returns the instructions with their hints. It returns nil if some loop can repeat
// without consuming a character, as (a*)* can, because the backtracker cannot run such a program.
func newHints(instructions []Instruction) []hinted {
	h := hinter{hints: make([]hinted, len(instructions)), progress: make([]visit, len(instructions))}
	for pc, in := range instructions {
		h.hints[pc].Instruction = in
	}
	for pc := range slices.Backward(instructions) {
		h.mark(int32(pc))
	}
	if h.hasEmptyLoop {
		return nil
	}
	return h.hints
}

// hinter computes the hints by a depth-first search along the epsilon edges.
type hinter struct {
	hints        []hinted
	progress     []visit
	hasEmptyLoop bool
}

// visit is the progress of that depth-first search at one instruction.
type visit uint8

const (
	unvisited visit = iota
	visiting
	visited
)

// mark computes the hints of instruction pc, and returns its firstBytes.
func (h *hinter) mark(pc int32) [4]uint64 {
	const all = 1<<64 - 1
	in := &h.hints[pc]
	if h.progress[pc] != unvisited {
		h.hasEmptyLoop = h.hasEmptyLoop || h.progress[pc] == visiting
		return in.firstBytes
	}
	h.progress[pc], in.firstBytes = visiting, [4]uint64{all, all, all, all}
	var firstBytes [4]uint64
	switch in.Op {
	case OpChar:
		if in.Arg < utf8.RuneSelf {
			firstBytes[in.Arg>>6] = 1 << (in.Arg & 63)
		} else {
			firstBytes[2], firstBytes[3] = all, all
		}
	case OpCharSet:
		firstBytes[0], firstBytes[1] = load8(in.charSet.Low, 0), load8(in.charSet.Low, 8)
		if ends := in.ranges(); ends[len(ends)-1] >= utf8.RuneSelf {
			firstBytes[2], firstBytes[3] = all, all
		}
	case OpSplit:
		first, second := h.mark(in.Next), h.mark(in.Other)
		body := &h.hints[in.Next]
		in.loops, in.possessive = body.consumes() && body.Next == pc, true
		for w := range firstBytes {
			firstBytes[w] = first[w] | second[w]
			in.possessive = in.possessive && first[w]&second[w] == 0
		}
	case OpSave, OpAssert:
		firstBytes = h.mark(in.Next)
		if in.Op == OpAssert && in.assertion() == EndText {
			firstBytes = [4]uint64{}
		}
	case OpMatch:
		firstBytes = in.firstBytes
	}
	h.progress[pc], in.firstBytes = visited, firstBytes
	return firstBytes
}

// refuses reports whether the byte at position i shows that no match can continue from this
// instruction. At the end of the text it reports false.
func (in *hinted) refuses(s string, i int) bool {
	return uint(i) < uint(len(s)) && in.firstBytes[s[i]>>6]>>(s[i]&63)&1 == 0
}

// consume reports whether the instruction consumes the character at i, and returns the position
// after that character.
func (in *hinted) consume(s string, i int) (after int, ok bool) {
	if i < len(s) && s[i] < utf8.RuneSelf {
		return i + 1, !in.refuses(s, i)
	}
	char, width := charAt(s, i)
	return i + width, width > 0 && in.accepts(char)
}

// skip returns the first position from i on whose character the instruction does not consume, or
// len(s).
func (in *hinted) skip(s string, i int) int {
	for {
		for uint(i) < uint(len(s)) && s[i] < utf8.RuneSelf && !in.refuses(s, i) {
			i++
		}
		after, ok := in.consume(s, i)
		if !ok {
			return i
		}
		i = after
	}
}
