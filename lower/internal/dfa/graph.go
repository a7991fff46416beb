package dfa

import "github.com/rulegen/rulegen/ir/pattern"

// graph is a program that consumes columns.
type graph struct {
	program  pattern.Program
	consumes [][]int // the columns, by instruction
	columns  *columns
	sides    []side // of each column
}

// side is what assertions need to know about a neighbouring character.
type side uint8

const (
	plain side = iota
	edge
	newline
	word
	sideCount
)

// newGraph returns nil if the program tells too many characters apart.
func newGraph(program pattern.Program) *graph {
	var bySide [sideCount]pattern.Set
	for _, in := range program {
		switch {
		case in.Op != pattern.Require:
		case in.Assertion == pattern.BeginLine, in.Assertion == pattern.EndLine:
			bySide[newline] = pattern.SetOf('\n')
		case in.Assertion == pattern.WordBoundary, in.Assertion == pattern.NoWordBoundary:
			bySide[word] = pattern.WordChars
		}
	}
	sets, numbers := program.Sets()
	g := &graph{program: program, columns: divide(append(sets, bySide[newline], bySide[word]))}
	if g.columns == nil {
		return nil
	}
	g.sides = make([]side, g.columns.count)
	g.sides[0] = edge
	for side := range sideCount {
		for _, column := range g.columns.of(bySide[side]) {
			g.sides[column] = side
		}
	}
	members := make([][]int, len(sets))
	for i, set := range sets {
		members[i] = g.columns.of(set)
	}
	for _, number := range numbers {
		g.consumes = append(g.consumes, members[number])
	}
	return g
}

func holds(assertion pattern.Assertion, behind, ahead side) bool {
	switch assertion {
	case pattern.BeginText:
		return behind == edge
	case pattern.EndText:
		return ahead == edge
	case pattern.BeginLine:
		return behind == edge || behind == newline
	case pattern.EndLine:
		return ahead == edge || ahead == newline
	}
	return ((behind == word) != (ahead == word)) == (assertion == pattern.WordBoundary)
}
