package match

import (
	"fmt"
	"strings"

	"github.com/rulegen/rulegen/ir/pattern"
)

// BitParallel says whether a short ASCII text has a match, with hardly a branch. A kernel computes
// a position mask for each of Sets: a word with a bit for each position that holds a member.
// Another mask holds all the positions that the pattern so far can reach, and each Move advances
// all of them at once. The runtime's PositionMask has an example.
type BitParallel struct {
	Sets []pattern.ByteSet
	// Anchored says that a match can begin only at the start of the text, and not at every
	// position.
	Anchored bool
	Moves    []Move
}

// BitParallelBytes is the length of the longest text that a [BitParallel] can test. The end of the
// text takes the 64th bit.
const BitParallelBytes = 63

// Move is one step of a [BitParallel].
type Move struct {
	// Op is the kind of move, and decides which other fields are used:
	//
	//   - Class consumes Min to Max members of the set with index Set.
	//   - Repeat runs Seqs[0] exactly Min times.
	//   - Alternate runs any one of Seqs.
	//   - Assert tests Assertion. Set is the index of the set that the assertion inspects, if any.
	//   - Look keeps the positions next to which Seqs[0] matches or, with Negated, does not. With
	//     Behind, the match must end at the position. Otherwise it must start there, and is either
	//     Min bytes long or, if Min is 0, is tested only at the start of the text.
	Op        pattern.Op
	Set       int
	Min, Max  int
	Assertion pattern.Assertion
	Seqs      [][]Move

	Behind, Negated bool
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
		case pattern.Look:
			look := pattern.Node{Op: pattern.Look, Behind: move.Behind, Negated: move.Negated}
			parts[i] = look.Opener() + rows[0] + ")"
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
