package dfa

import (
	"unicode/utf8"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/runtime/matching"
)

// maxColumns is the most columns that a DFA may have, since its tables store a column in a byte.
const maxColumns = 256

// graph is an NFA whose instructions consume columns in place of characters.
type graph struct {
	program  pattern.Program
	alphabet *matching.Alphabet
	consumes [][]int32 // for each instruction, the columns that it consumes
}

// newGraph returns nil if the program needs more than maxColumns columns.
func newGraph(program pattern.Program) *graph {
	var assertions []matching.Assertion
	for _, in := range program {
		if in.Op == pattern.Require {
			assertions = append(assertions, matching.Assertion(in.Assertion))
		}
	}
	sets, numbers := program.Sets()
	ends := make([][]rune, len(sets))
	for i, set := range sets {
		ends[i] = set.Ends()
	}
	g := &graph{program: program, alphabet: matching.NewAlphabet(ends, assertions)}
	if g.alphabet.Count > maxColumns {
		return nil
	}
	members := make([][]int32, len(sets))
	for i := range sets {
		members[i] = g.alphabet.ColumnsOf(ends[i])
	}
	for _, number := range numbers {
		g.consumes = append(g.consumes, members[number])
	}
	return g
}

// storeAlphabet writes the mapping from characters to columns into d.
func (g *graph) storeAlphabet(d *match.DFA) {
	for char, column := range g.alphabet.ASCII {
		d.Columns[char] = uint8(column)
	}
	for i, first := range g.alphabet.From {
		column, count := uint8(g.alphabet.Columns[i]), len(d.WideColumns)
		if first >= utf8.RuneSelf && (count == 0 || d.WideColumns[count-1] != column) {
			d.WideFrom, d.WideColumns = append(d.WideFrom, first), append(d.WideColumns, column)
		}
	}
}
