package match

import (
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/ir/pattern"
)

// Sweep says whether a short text of ASCII has a match, with hardly a branch.
// A kernel gives each class a word with a bit for each position. Another word
// holds all the places that the pattern so far can reach, and each Move
// advances them all at once.
type Sweep struct {
	Classes []pattern.ByteSet
	// Anchored says that the only first place is the start, and not every position.
	Anchored bool
	Moves    []Move
}

// SweptBytes is the length of the longest text of a Sweep, whose end needs a bit too.
const SweptBytes = 63

// Move is one step of a Sweep. Op says which fields count.
type Move struct {
	// Op is Class for Min to Max members of Class; Repeat for exactly Min rounds of
	// Rows[0]; Alternate for any of Rows; and Assert, with the Class that it looks at.
	Op        pattern.Op
	Class     int
	Min, Max  int
	Assertion pattern.Assertion
	Rows      [][]Move
}

func (s *Sweep) String() string {
	from := "everywhere"
	if s.Anchored {
		from = "the start"
	}
	return fmt.Sprintf("SWEEP %d classes from %s: %s", len(s.Classes), from, s.row(s.Moves))
}

func (s *Sweep) row(moves []Move) string {
	parts := make([]string, len(moves))
	for i, move := range moves {
		var rows []string
		for _, row := range move.Rows {
			rows = append(rows, s.row(row))
		}
		switch move.Op {
		case pattern.Assert:
			parts[i] = move.Assertion.String()
		case pattern.Class:
			parts[i] = s.Classes[move.Class].String()
		default:
			parts[i] = "(" + strings.Join(rows, " | ") + ")"
		}
		if move.Max != 0 && (move.Min != 1 || move.Max != 1) {
			parts[i] += pattern.Quantifier(move.Min, move.Max, false)
		}
	}
	return strings.Join(parts, " ")
}
