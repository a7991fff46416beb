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
