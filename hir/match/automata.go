package match

// DFA is an automaton over columns, each a set of characters that the pattern
// treats alike. Column 0 is the edge of the text. It learns of a match one
// character late, when the assertions at its end can be settled.
type DFA struct {
	Columns [128]uint8 // of each ASCII character
	// WideFrom holds the ascending characters, from 128, at which the column
	// changes, and WideColumns the column from each on.
	WideFrom    []rune
	WideColumns []uint8
	// Next is indexed by state and column. State 0 can never match; states 1
	// to Matched mean that a match ended before the character just read.
	Next    [][]int
	Matched int
	// Starts gives the first state by the column of the character behind. It
	// has one element where that makes no difference.
	Starts []int
}

// Recognizer is a DFA over bytes that only says whether a text matches.
type Recognizer struct {
	Columns [256]uint8
	Next    [][]int // by state and column
	Start   int
	// Settled is the last of the states, from 0, that no byte leaves.
	Settled int
	Accepts []bool // by the state in which the text ends
}

// A packed Recognizer has PackedBits for each state in a row, and room for PackedColumns rows.
const PackedBits, PackedColumns = 6, 32
