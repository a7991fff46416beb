package match

// DFA is an automaton over classes, each a set of characters that the pattern
// treats alike. Class 0 is the edge of the text. It learns of a match one
// character late, when the assertions at its end can be settled.
type DFA struct {
	Classes [128]uint8 // of each ASCII character
	// WideFrom holds the ascending characters, from 128, at which the class
	// changes, and WideClasses the class from each on.
	WideFrom    []rune
	WideClasses []uint8
	// Next is indexed by state and class. State 0 can never match; states 1
	// to Matched mean that a match ended before the character just read.
	Next    [][]int
	Matched int
	// Starts gives the first state by the class of the character behind. It
	// has one element where that makes no difference.
	Starts []int
}

// Recognizer is a DFA over bytes that only says whether a text matches.
type Recognizer struct {
	Classes [256]uint8
	Next    [][]int // by state and class
	Start   int
	// LastAbsorbing is the last of the states, from 0, that no byte leaves.
	LastAbsorbing int
	Accepts       []bool // by the state in which the text ends
}

// A packed Recognizer has PackedBits for each state in a row, and room for PackedClasses rows.
const PackedBits, PackedClasses = 6, 32
