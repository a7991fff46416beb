package match

import (
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/ir/pattern"
)

// BitParallel says whether a short text of ASCII has a match, with hardly a branch.
// A kernel gives each class a word with a bit for each position. Another word
// holds all the places that the pattern so far can reach, and each Move
// advances them all at once.
type BitParallel struct {
	Sets []pattern.ByteSet
	// Anchored says that the only first place is the start, and not every position.
	Anchored bool
	Moves    []Move
}

// BitParallelBytes is the length of the longest text of a BitParallel, whose end needs a bit too.
const BitParallelBytes = 63

// Move is one step of a BitParallel. Op says which fields count.
type Move struct {
	// Op is Class for Min to Max members of Class; Repeat for exactly Min iterations of
	// Seqs[0]; Alternate for any of Seqs; and Assert, with the Class that it looks at.
	Op        pattern.Op
	Set       int
	Min, Max  int
	Assertion pattern.Assertion
	Seqs      [][]Move
}

func (s *BitParallel) String() string {
	from := "everywhere"
	if s.Anchored {
		from = "the start"
	}
	return fmt.Sprintf("BIT_PARALLEL %d sets from %s: %s", len(s.Sets), from, s.row(s.Moves))
}

func (s *BitParallel) row(moves []Move) string {
	parts := make([]string, len(moves))
	for i, move := range moves {
		var rows []string
		for _, row := range move.Seqs {
			rows = append(rows, s.row(row))
		}
		switch move.Op {
		case pattern.Assert:
			parts[i] = move.Assertion.String()
		case pattern.Class:
			parts[i] = s.Sets[move.Set].String()
		default:
			parts[i] = "(" + strings.Join(rows, " | ") + ")"
		}
		if move.Max != 0 && (move.Min != 1 || move.Max != 1) {
			parts[i] += pattern.Quantifier(move.Min, move.Max, false)
		}
	}
	return strings.Join(parts, " ")
}
