package matcher

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// Sizes in lines of Go, as ownLines guesses them.
const (
	// functionLines is the most for one function, less its search for a start.
	// The Go compiler's time grows much faster than a function does.
	functionLines = 300
	// In a pattern that must be cut, anything of partLines is a part. Where a
	// cut falls then depends only on what is inside it, so what repeats is cut
	// alike everywhere, and written once.
	partLines = 40
	callLines = 8
)

// cutter chooses the parts of a large tree that become functions of their own.
type cutter struct {
	functionLines, partLines int
	parts                    map[*pattern.Node]bool
}

// piece is a node of the cut tree, and the lines that it takes where it stands.
type piece struct {
	node  *pattern.Node
	lines int
}

// cut returns a tree that matches as tree does, and those of its nodes that are parts.
func (p *planner) cut(tree *pattern.Node) (*pattern.Node, map[*pattern.Node]bool) {
	c := &cutter{functionLines, partLines, map[*pattern.Node]bool{}}
	switch {
	case p.off[UseWholeCode]:
		c.functionLines, c.partLines = 3*callLines, callLines
	case p.off[UseParts] || linesOf(tree) <= functionLines:
		return tree, nil
	}
	root := c.inside(tree).node
	return root, c.parts
}

func linesOf(tree *pattern.Node) (lines int) {
	tree.Walk(func(n *pattern.Node) { lines += ownLines(n) })
	return lines
}

// inside returns a copy of n whose insides are cut until it fits one function.
func (c *cutter) inside(n *pattern.Node) piece {
	if !divisible(n) {
		return piece{n, linesOf(n)}
	}
	copied := *n
	pieces := make([]piece, len(n.Subs))
	for i, sub := range n.Subs {
		pieces[i] = c.inside(sub)
		// A group stays with the caller, so that parts are shared whatever their groups are called.
		least := c.partLines
		if sub.Op == pattern.Capture {
			least *= 2
		}
		if pieces[i].lines >= least && divisible(sub) {
			pieces[i] = c.part(pieces[i].node)
		}
	}
	whole := joined(&copied, pieces)
	for whole.lines > c.functionLines && len(pieces) > 2 {
		pieces = c.bundled(&copied, pieces)
		whole = joined(&copied, pieces)
	}
	return whole
}

// divisible reports whether the nodes inside n have code of their own.
func divisible(n *pattern.Node) bool {
	if n.Op != pattern.Repeat {
		return len(n.Subs) > 0
	}
	_, isSet := n.SetLoop()
	_, isSeq := fixedSeq(n.Subs[0])
	return !isSet && (!isSeq || n.Lazy)
}

func (c *cutter) part(n *pattern.Node) piece {
	c.parts[n] = true
	return piece{n, callLines}
}

// joined makes pieces the insides of n.
func joined(n *pattern.Node, pieces []piece) piece {
	lines := 0
	n.Subs = nil
	for _, p := range pieces {
		n.Subs, lines = append(n.Subs, p.node), lines+p.lines
	}
	return piece{n, lines + ownLines(n)}
}

// bundled makes parts of neighbouring pieces of a row or a choice, and gives n the marks that go with them.
func (c *cutter) bundled(n *pattern.Node, pieces []piece) (bundles []piece) {
	if n.Starts != nil {
		pieces = byStart(n, pieces)
	}
	final, starts := n.Final, n.Starts
	n.Final, n.Starts = nil, nil
	bundle := func(from, to int) piece {
		b := &pattern.Node{Op: n.Op}
		if final != nil {
			b.Final = final[from:to]
		}
		if starts != nil {
			b.Starts = starts[from:to]
		}
		return joined(b, pieces[from:to])
	}
	from := 0
	// The beginning of a row stays with the search for a start, which learns from it.
	for ; n.Op == pattern.Concat && from < len(pieces)-2 && (from == 0 || pieces[from-1].node.Op == pattern.Assert); from++ {
		bundles = append(bundles, pieces[from])
	}
	for from < len(pieces) {
		// A bundle has two pieces or more and is not all of them, so each round gains.
		to := min(from+2, len(pieces))
		for to < len(pieces) && to-from < len(pieces)-1 && bundle(from, to+1).lines <= c.functionLines {
			to++
		}
		if to-from == 1 {
			bundles = append(bundles, pieces[from])
		} else {
			bundles = append(bundles, c.part(bundle(from, to).node))
		}
		if final != nil {
			n.Final = append(n.Final, !slices.Contains(final[from:to], false))
		}
		if starts != nil {
			n.Starts = append(n.Starts, anyOf(starts[from:to]))
		}
		from = to
	}
	return bundles
}

func anyOf(starts []pattern.Lookahead) pattern.Lookahead {
	all := starts[0]
	for _, start := range starts[1:] {
		all = all.Or(start)
	}
	return all
}

// byStart brings together the branches of n that can start alike, so that the
// next byte leads to few bundles. Those keep their order; that of the others does not matter.
func byStart(n *pattern.Node, branches []piece) (sorted []piece) {
	type family struct {
		start   pattern.Lookahead
		members []int
	}
	var families []family
	for i, start := range n.Starts {
		merged := family{start, []int{i}}
		families = slices.DeleteFunc(families, func(f family) bool {
			if !f.start.Overlaps(start) {
				return false
			}
			merged = family{merged.start.Or(f.start), append(merged.members, f.members...)}
			return true
		})
		families = append(families, merged)
	}
	final, starts := n.Final, n.Starts
	n.Final, n.Starts = nil, nil
	for _, f := range families {
		for _, i := range slices.Sorted(slices.Values(f.members)) {
			sorted, n.Starts = append(sorted, branches[i]), append(n.Starts, starts[i])
			n.Final = append(n.Final, final != nil && final[i])
		}
	}
	return sorted
}

// ownLines guesses the lines of Go for n, less those for the nodes inside it.
func ownLines(n *pattern.Node) (lines int) {
	switch n.Op {
	case pattern.Literal, pattern.Class:
		return 4
	case pattern.Assert, pattern.Capture:
		return 3
	case pattern.Concat:
		// Fixed bytes in a row are tested together.
		for i := 1; i < len(n.Subs); i++ {
			if isFixed(n.Subs[i-1]) && isFixed(n.Subs[i]) {
				lines -= 3
			}
		}
	case pattern.Alternate:
		lines = 5 * len(n.Subs)
		if n.HasChoice() {
			lines = 5 + 11*len(n.Subs)
		}
	case pattern.Repeat:
		lines = 4
		if !n.Possessive {
			lines = 15
		}
		if divisible(n) {
			lines = 14 + 2*lines
		} else if _, isSet := n.SetLoop(); !isSet {
			lines += 10
		}
	}
	return lines
}

func isFixed(n *pattern.Node) bool {
	return n.Op == pattern.Literal || n.Op == pattern.Class && n.Set.IsASCII()
}
