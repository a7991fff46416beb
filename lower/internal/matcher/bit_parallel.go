package matcher

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// bitParallel returns a test for short texts, where that beats code and automata:
// those guess wrong at each fork and at the end of the text.
func (p *planner) bitParallel() *match.BitParallel {
	const mostSets, mostMoves, mostWork = 8, 24, 32
	// Only a set can be repeated any number of times without a branch.
	loops := func(n *pattern.Node) bool {
		_, isSet := n.SetLoop()
		return n.Op == pattern.Repeat && n.Min != n.Max && !isSet
	}
	if p.Off[technique.BitParallel] || p.pattern.Root.Size() > 4*mostMoves || p.pattern.Root.Any(loops) || !p.Force[technique.BitParallel] && p.quickAnyway() {
		return nil
	}
	s := &moveBuilder{BitParallel: new(match.BitParallel)}
	s.Moves = s.row(p.pattern.Root)
	if len(s.Moves) > 0 && s.Moves[0].Op == pattern.Assert && s.Moves[0].Assertion == pattern.BeginText {
		s.Anchored, s.Moves = true, s.Moves[1:]
	}
	if len(s.Sets) == 0 || len(s.Sets) > mostSets || s.moves > mostMoves || workOfMoves(s.Moves) > mostWork {
		return nil
	}
	return s.BitParallel
}

// quickAnyway reports whether other code is done with a short text before a bitParallel's kernel would be.
func (p *planner) quickAnyway() bool {
	const fewBytes = 20
	bare := p.pattern.Bare
	least, most := bare.Length()
	prefixed := len(sequenceStart(bare).Text) > 1 // which rules most texts out at once
	return least > match.BitParallelBytes || prefixed || len(p.words()) > 0 || !p.anchored && bare.EndsWith(pattern.EndText) ||
		p.anchored && (p.forks(bare) == 0 || most != pattern.Unbounded && most <= fewBytes)
}

// sequenceStart returns the first part of tree that is no assertion.
func sequenceStart(tree *pattern.Node) *pattern.Node {
	for _, item := range tree.Items() {
		if item.Op != pattern.Assert {
			return item
		}
	}
	return tree
}

type moveBuilder struct {
	*match.BitParallel
	moves int
}

// setNumber returns the number of the setNumber that holds the ASCII members of set.
func (s *moveBuilder) setNumber(set pattern.Set) int {
	members := set.Intersect(pattern.ASCII).Bytes()
	if !slices.Contains(s.Sets, members) {
		s.Sets = append(s.Sets, members)
	}
	return slices.Index(s.Sets, members)
}

func (s *moveBuilder) row(n *pattern.Node) (moves []match.Move) {
	add := func(move match.Move) {
		if last := len(moves) - 1; last >= 0 && move.Op == pattern.Class && moves[last].Op == pattern.Class && moves[last].Set == move.Set {
			moves[last].Min, moves[last].Max = moves[last].Min+move.Min, pattern.AddBounds(moves[last].Max, move.Max)
			return
		}
		moves = append(moves, move)
	}
	move := match.Move{Op: n.Op, Min: n.Min, Max: n.Max, Assertion: n.Assertion}
	set, isLoop := n.SetLoop()
	switch {
	case n.Op == pattern.Empty || n.Op == pattern.Concat || n.Op == pattern.Capture:
		for _, sub := range n.Subs {
			for _, move := range s.row(sub) {
				add(move)
			}
		}
		return moves
	case n.Op == pattern.Literal:
		for _, c := range n.Text {
			s.moves++
			add(match.Move{Op: pattern.Class, Set: s.setNumber(pattern.SetOf(c)), Min: 1, Max: 1})
		}
		return moves
	case n.Op == pattern.Class:
		move.Set, move.Min, move.Max = s.setNumber(n.Set), 1, 1
	case isLoop:
		move.Op, move.Set = pattern.Class, s.setNumber(set)
	case n.Op != pattern.Assert:
		for _, sub := range n.Subs {
			move.Seqs = append(move.Seqs, s.row(sub))
		}
	case n.Assertion.Inspects() != nil:
		move.Set = s.setNumber(n.Assertion.Inspects())
	}
	s.moves++
	return []match.Move{move}
}

// workOfMoves counts the moves that are made.
func workOfMoves(moves []match.Move) (work int) {
	const countedRun = 3
	for _, move := range moves {
		inner := 1
		for _, row := range move.Seqs {
			inner += workOfMoves(row)
		}
		switch {
		case move.Op == pattern.Repeat:
			inner *= move.Min
		case move.Min > 2 || move.Max > 2:
			inner = countedRun
		}
		work += inner
	}
	return work
}
