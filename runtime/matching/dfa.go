package matching

import (
	"math/bits"
	"unicode/utf8"
)

// DFA is a deterministic automaton over characters, built while generating. It reports a match one
// character late, because an assertion at the end of the match, such as \b, depends on the next
// character.
type DFA struct {
	// Classes gives the class of each ASCII character, as in an [Alphabet]. Class 0 is the edge of
	// the text.
	Classes string
	// WideFrom cuts the characters beyond ASCII into intervals: it holds the first character of
	// each, ascending. WideClasses holds the class of each interval.
	WideFrom    []rune
	WideClasses string
	// Next has a row for each state, with the next state for each class. A state is the offset of
	// its row divided by 4, which lets 16 bits address a table four times as large. State 0 is the
	// dead state, from which nothing matches.
	Next []uint16
	// The states from 1 to Matched are the match states: a match ended before the character just
	// read.
	Matched uint16
	// Starts gives the start state for each class of the character before the start. It has a
	// single element if that character makes no difference.
	Starts []uint16
}

// classAt returns the class and the width of the character at i.
func (d *DFA) classAt(s string, i int) (class, width int) {
	if s[i] < utf8.RuneSelf {
		return int(d.Classes[s[i]]), 1
	}
	char, width := wideChar(s, i)
	return int(d.WideClasses[lastNotAbove(d.WideFrom, char)]), width
}

// lastNotAbove returns the index of the last of the ascending characters that is not above char.
func lastNotAbove(ascending []rune, char rune) int {
	lo, hi := 0, len(ascending)
	for hi-lo > 1 {
		if middle := int(uint(lo+hi) / 2); ascending[middle] <= char {
			lo = middle
		} else {
			hi = middle
		}
	}
	return lo
}

// classBefore returns the class and the width of the character that ends at i.
func (d *DFA) classBefore(s string, i int) (class, width int) {
	switch {
	case i == 0:
		return 0, 0
	case s[i-1] < utf8.RuneSelf:
		return int(d.Classes[s[i-1]]), 1
	}
	return d.classAt(s, PreviousChar(s, i))
}

// Run returns the end of the preferred match that starts at position i, or -1. It also returns the
// position at which it stopped reading.
func (d *DFA) Run(s string, i int) (end, reached int) {
	next, classes, matched := d.Next, d.Classes, d.Matched
	state := d.Starts[0]
	if len(d.Starts) > 1 {
		behind, _ := d.classBefore(s, i)
		state = d.Starts[behind]
	}
	end = -1
	for uint(i) < uint(len(s)) {
		class, width := 0, 1
		if b := s[i]; int(b) < len(classes) {
			class = int(classes[b])
		} else {
			class, width = d.classAt(s, i)
		}
		state = next[int(state)*4+class]
		if state == 0 {
			return end, i
		}
		if state <= matched {
			end = i
		}
		i += width
	}
	if last := next[int(state)*4]; last != 0 && last <= matched {
		end = i
	}
	return end, i
}

// Narrow returns mask, which marks the candidates among the 64 positions of s from base on, without
// those at which d fails within three bytes. Unlike [DFA.Run], it has no branch on the text for the
// processor to mispredict. It keeps the last candidate, because an empty mask would end the search.
// d must have a single start state, and must not match the empty text.
func (d *DFA) Narrow(s string, base int, mask uint64) uint64 {
	const few, lookahead = 12, 2
	if len(s)-base < filterBlock+lookahead || bits.OnesCount64(mask) < few {
		return mask
	}
	next, classes, start, matched := d.Next, d.Classes[:utf8.RuneSelf], 4*uint64(d.Starts[0]), uint64(d.Matched)
	// Three runs of d overlap. one and two are the states of those that began one and two bytes ago.
	var one, two, alive uint64
	var all byte
	for _, b := range []byte(s[base:][:filterBlock+lookahead]) {
		class := uint64(classes[b&0x7F])
		// The top bit says that the oldest run survives this byte, or has already matched.
		survives := -uint64(next[4*two+class]) | -two&(two-matched-1)
		two, one = uint64(next[4*one+class]), uint64(next[start+class])
		alive, all = alive<<1|survives>>63, all|b
	}
	if all >= utf8.RuneSelf {
		return mask
	}
	return mask & (bits.Reverse64(alive) | 1<<((bits.Len64(mask)-1)&63))
}
