package matcher

import (
	"slices"

	"github.com/rulegen/rulegen/hir/match"
	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// bitParallel plans a bit-parallel match for MatchString on short texts. It returns nil if the
// pattern is unsuitable, or if other code is as fast. The gain is in having no branch on the text:
// code and DFAs both suffer a mispredicted branch at each choice and at the end of the text.
func (p *planner) bitParallel() *match.BitParallel {
	const mostSets, mostMoves, mostWork = 8, 24, 32
	// A bit-parallel match can repeat only a single set a varying number of times. Any other such
	// loop rules it out.
	loops := func(n *pattern.Node) bool {
		_, isSet := n.SetLoop()
		return n.Op == pattern.Repeat && n.Min != n.Max && !isSet
	}
	if p.Off[technique.BitParallel] || p.pattern.Root.Size() > 4*mostMoves || p.pattern.Root.Any(loops) || !looksInParallel(p.pattern.Root) || !p.Force[technique.BitParallel] && p.quickAnyway() {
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

// looksInParallel reports whether a bit-parallel match can run all the lookarounds of tree, and
// tree has no atomic group, which needs an order of preference. Moves only go forwards, and so find
// where a body's matches end. That tells where they start only if their length is fixed, or if the
// lookahead follows the ^ that begins the pattern.
func looksInParallel(tree *pattern.Node) bool {
	atStart := map[*pattern.Node]bool{}
	if items := tree.Items(); len(items) > 0 && items[0].Op == pattern.Assert && items[0].Assertion == pattern.BeginText {
		for ; len(items) > 0 && isZeroWidth(items[0]); items = items[1:] {
			atStart[items[0]] = true
		}
	}
	return !tree.Any(func(n *pattern.Node) bool {
		return n.Op == pattern.Atomic || n.Op == pattern.Look && !n.Behind && !atStart[n] && fixedLength(n.Subs[0]) == 0
	})
}

// fixedLength returns the number of bytes in every match of n in a short ASCII text, or 0 if that
// number varies or is not known.
func fixedLength(n *pattern.Node) int {
	if _, single := n.Char(); single {
		return 1
	}
	if least, most := n.Length(); least == most && most <= match.BitParallelBytes {
		return least
	}
	return 0
}

// quickAnyway reports whether ordinary code would finish a short text before the kernel of a
// bit-parallel match could.
func (p *planner) quickAnyway() bool {
	const fewBytes = 20
	bare := p.pattern.Bare
	least, most := bare.Length()
	prefixed := len(sequenceStart(bare).Text) > 1 // a literal prefix rules most texts out at once
	return least > match.BitParallelBytes || prefixed || len(p.words()) > 0 || !p.anchored && bare.EndsWith(pattern.EndText) ||
		p.anchored && (p.forks(bare) == 0 || most != pattern.Unbounded && most <= fewBytes)
}

// sequenceStart returns the first item of tree that is not an assertion or a lookaround.
func sequenceStart(tree *pattern.Node) *pattern.Node {
	for _, item := range tree.Items() {
		if !isZeroWidth(item) {
			return item
		}
	}
	return tree
}

// moveBuilder translates a tree into the moves of a bit-parallel match, and counts them.
type moveBuilder struct {
	*match.BitParallel
	moves int
}

// setNumber returns the index in s.Sets of the ASCII members of set, which it adds if they are new.
func (s *moveBuilder) setNumber(set pattern.Set) int {
	members := set.Intersect(pattern.ASCII).Bytes()
	if !slices.Contains(s.Sets, members) {
		s.Sets = append(s.Sets, members)
	}
	return slices.Index(s.Sets, members)
}

// row returns the moves that match n. Neighbouring moves over one set are merged into one.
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
	case n.Op == pattern.Look:
		move.Behind, move.Negated, move.Min = n.Behind, n.Negated, fixedLength(n.Subs[0])
		move.Seqs = [][]match.Move{s.row(n.Subs[0])}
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

// workOfMoves estimates the time that moves take, in units of one simple move.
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
		case move.Op != pattern.Look && (move.Min > 2 || move.Max > 2):
			inner = countedRun
		}
		work += inner
	}
	return work
}
