package match

// DFA is a deterministic automaton over classes. A class is a set of characters that the pattern
// treats alike, and class 0 is the edge of the text. The DFA reports a match one character late,
// because an assertion at the end of the match depends on the next character.
type DFA struct {
	Classes [128]uint8 // the class of each ASCII character
	// WideFrom cuts the characters beyond ASCII into intervals: it holds the first character of
	// each, ascending. WideClasses holds the class of each interval.
	WideFrom    []rune
	WideClasses []uint8
	// Next[state][class] is the next state. State 0 is the dead state, from which nothing matches.
	// States 1 to Matched mean that a match ended before the character just read.
	Next    [][]int
	Matched int
	// Starts gives the start state for each class of the character before the start. It has a
	// single element if that character makes no difference.
	Starts []int
}

// Recognizer is a DFA over bytes that only says whether a text matches.
type Recognizer struct {
	Classes [256]uint8
	Next    [][]int // the next state, by state and byte class
	Start   int
	// No byte leads out of the states from 0 to LastAbsorbing, so reading can stop at any of them.
	LastAbsorbing int
	Accepts       []bool // for each state, whether a text that ends in it matches
}

// The layout of a packed Recognizer. All the transitions for one byte class share a 64-bit word,
// with PackedBits bits for each state. There are at most PackedClasses such words.
const PackedBits, PackedClasses = 6, 32

// TaggedDFA is a DFA over bytes that matches a whole text and also finds its groups. A transition
// may carry a tag, which stands for the boundaries of groups that lie just before its byte. The
// offset of a boundary is the last position at which one of its tags was seen.
//
// For ^(a+)(b*)$, the first a has a tag for the start of group 1. The first b has a tag for the end
// of group 1 and the start of group 2. The end of the text has a tag for the end of group 2, or,
// after an a, a fourth tag for all three of those boundaries.
type TaggedDFA struct {
	// Classes gives the class of each byte. Class 0 is the end of the text.
	Classes [256]uint8
	// Next and Tags give the next state and the tag, by state and class. State 0 is the dead state, and
	// state 1 the start. The text matches if its end leads to any state but the dead one.
	Next, Tags [][]int
	// Slots holds the boundaries of each tag: bit 2n is the start of group n, and bit 2n+1 its end. Tag
	// 0 has none.
	Slots []uint64
}
