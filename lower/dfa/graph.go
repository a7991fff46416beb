package dfa

import "github.com/rulegen/rulegen/ir/pattern"

// graph is an NFA over columns. It begins at its first node.
type graph struct {
	nodes   []node
	columns *columns
	sides   []side // of each column
}

// node is an instruction whose Split has any number of ways, in order of preference.
type node struct {
	op        pattern.InstructionOp
	assertion pattern.Assertion
	next      []int
	consumes  []int // columns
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
	// Sets are known by their first range and their storage: equal ones that
	// are stored apart only cost a little time.
	type identity struct {
		only  pattern.Range
		first *pattern.Range
	}
	sets := []pattern.Set{pattern.AnyChar}
	numbers := map[identity]int{}
	setOf := make([]int, len(program))
	asserts := map[pattern.Assertion]bool{}
	for pc, in := range program {
		if in.Op == pattern.Require {
			asserts[in.Assertion] = true
		}
		if len(in.Set) == 0 {
			continue
		}
		id := identity{only: in.Set[0]}
		if len(in.Set) > 1 {
			id.first = &in.Set[0]
		}
		if numbers[id] == 0 {
			numbers[id], sets = len(sets), append(sets, in.Set)
		}
		setOf[pc] = numbers[id]
	}
	var bySide [sideCount]pattern.Set
	if asserts[pattern.BeginLine] || asserts[pattern.EndLine] {
		bySide[newline] = pattern.SetOf('\n')
	}
	if asserts[pattern.WordBoundary] || asserts[pattern.NoWordBoundary] {
		bySide[word] = pattern.WordChars
	}
	g := &graph{columns: divide(append(sets, bySide[newline], bySide[word]))}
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
	for i := 1; i < len(sets); i++ {
		members[i] = g.columns.of(sets[i])
	}
	for pc, in := range program {
		n := node{op: in.Op, assertion: in.Assertion, next: []int{in.Next}, consumes: members[setOf[pc]]}
		switch in.Op {
		case pattern.Split:
			n.next = append(n.next, in.Other)
		case pattern.Save:
			n.op = pattern.Split
		case pattern.Match, pattern.Fail:
			n.next = nil
		}
		g.nodes = append(g.nodes, n)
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
