package matching

import (
	"slices"
	"unicode/utf8"
)

// hinted is an instruction with what spares the backtracker choices.
type hinted struct {
	Instruction
	// loops marks the split of a greedy loop over one instruction, and
	// possessive one whose exit cannot begin with a character of the loop.
	loops, possessive bool
	// firstBytes has a bit for each byte at which a match can go on from here. Those from 128 on are all alike.
	firstBytes [4]uint64
}

// newHints returns nil if some loop can circle without consuming.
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

type hinter struct {
	hints        []hinted
	progress     []visit
	hasEmptyLoop bool
}

type visit uint8

const (
	unvisited visit = iota
	visiting
	visited
)

// mark works out and returns the firstBytes of an instruction, and marks its loop.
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
	case OpChar, OpCharSet:
		ends := in.ranges()
		if ends[len(ends)-1] >= utf8.RuneSelf {
			firstBytes[2], firstBytes[3] = all, all
		}
		for ; len(ends) > 0 && ends[0] < utf8.RuneSelf; ends = ends[2:] {
			for char := ends[0]; char <= min(ends[1], utf8.RuneSelf-1); char++ {
				firstBytes[char>>6] |= 1 << (char & 63)
			}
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

// refuses reports whether one look at s[i] shows that no match goes on from the instruction there.
func (in *hinted) refuses(s string, i int) bool {
	return uint(i) < uint(len(s)) && in.firstBytes[s[i]>>6]>>(s[i]&63)&1 == 0
}

// consume returns the position after the character at i, if the instruction consumes that.
func (in *hinted) consume(s string, i int) (after int, ok bool) {
	if i < len(s) && s[i] < utf8.RuneSelf {
		return i + 1, !in.refuses(s, i)
	}
	char, width := charAt(s, i)
	return i + width, width > 0 && in.accepts(char)
}

// skip passes all the characters from i on that the instruction consumes.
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
