package matcher

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
	"github.com/rulegen/rulegen/lower/technique"
)

// Sizes in lines of Go, as estimated by ownLines.
const (
	// functionLines is the limit for one function, because the Go compiler's time grows much faster
	// than the length of a function.
	functionLines = 350
	searchLines   = 45 // the share of functionLines that the search for a start takes
	// partLines is the size from which a node becomes a part, in a pattern that must be cut. A
	// fixed size makes each cut depend only on the node itself. So a subpattern that repeats is cut
	// alike everywhere, and its function is written once.
	partLines = 32
	// callLines is the size of the call of a part.
	callLines = 8
)

// cutter splits a large tree into parts, which are the subtrees that become Go functions of their
// own.
type cutter struct {
	*planner
	functionLines, partLines int
	parts                    map[*pattern.Node]bool
}

// piece is a node of the cut tree, and the lines that it adds to the enclosing function. For a
// part, those are only the lines of the call.
type piece struct {
	node  *pattern.Node
	lines int
}

// cut returns a tree that matches the same as tree, and the set of its nodes that are parts. A tree
// that fits in one function is returned as it is.
func (p *planner) cut(tree *pattern.Node) (*pattern.Node, map[*pattern.Node]bool) {
	c := &cutter{p, functionLines, partLines, map[*pattern.Node]bool{}}
	if !p.anchored {
		c.functionLines -= searchLines
	}
	switch {
	case p.Force[technique.Parts]:
		c.functionLines, c.partLines = 3*callLines, callLines
	case p.Off[technique.Parts] || p.linesOf(tree) <= c.functionLines:
		return tree, nil
	}
	root := c.inside(tree).node
	return root, c.parts
}

// linesOf estimates the lines of Go for n and all the nodes inside it.
func (p *planner) linesOf(n *pattern.Node) int {
	if p.equalLengthSeqs(n) != nil {
		return 5
	}
	if _, ok := p.neighbourSet(n); ok {
		return 4
	}
	lines := ownLines(n)
	for _, sub := range n.Subs {
		lines += p.linesOf(sub)
	}
	return lines
}

// inside returns a copy of n in which enough descendants have become parts for n to fit in one
// function.
func (c *cutter) inside(n *pattern.Node) piece {
	if !divisible(n) || c.equalLengthSeqs(n) != nil {
		return piece{n, c.linesOf(n)}
	}
	copied := *n
	pieces := make([]piece, len(n.Subs))
	for i, sub := range n.Subs {
		pieces[i] = c.inside(sub)
		// Prefer to cut inside a group and not around it. Parts can then be shared by groups with
		// different names.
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

// divisible reports whether the children of n have code of their own, which could move to a part.
// The body of a tight loop such as \d+ has none. The body of a lookbehind stays in one function,
// because parts read from left to right.
func divisible(n *pattern.Node) bool {
	if n.Op == pattern.Look {
		_, single := n.Subs[0].Char()
		return !n.Behind && !single
	}
	if n.Op != pattern.Repeat {
		return len(n.Subs) > 0
	}
	_, isSet := n.SetLoop()
	_, isSeq := fixedSeq(n.Subs[0])
	return !isSet && (!isSeq || n.Lazy)
}

// part records that the subpattern n gets a Go function of its own. It returns n with the number of
// lines that a call of that function takes.
func (c *cutter) part(n *pattern.Node) piece {
	c.parts[n] = true
	return piece{n, callLines}
}

// joined makes the nodes of pieces the children of n, and returns n with its size.
func joined(n *pattern.Node, pieces []piece) piece {
	lines := 0
	n.Subs = nil
	for _, p := range pieces {
		n.Subs, lines = append(n.Subs, p.node), lines+p.lines
	}
	return piece{n, lines + ownLines(n)}
}

// bundled shortens the pieces of a concatenation or an alternation n, by grouping neighbours into
// new parts. It replaces n.Final and n.Starts to match the pieces that it returns.
func (c *cutter) bundled(n *pattern.Node, pieces []piece) (bundles []piece) {
	from, end := 0, len(pieces) // the range of pieces that may be bundled
	var endsFamily []bool
	if n.Starts != nil {
		end -= catchAlls(n.Starts)
		var sorted []piece
		sorted, endsFamily = byStart(n, pieces[:end])
		pieces = append(sorted, pieces[end:]...)
	}
	// Keep the first consuming piece of a concatenation out of the parts, so that the search loop
	// can still skip ahead by what that piece has read.
	for n.Op == pattern.Concat && from < end-2 && (from == 0 || isZeroWidth(pieces[from-1].node)) {
		from++
	}
	bundles = slices.Clone(pieces[:from])
	whole := *n
	n.Final, n.Starts = nil, nil
	for from < len(pieces) {
		// A bundle takes at least two pieces but never all of them, so that each call makes
		// progress.
		to := max(min(from+2, end), from+1)
		least := to
		for to < end && to-from < len(pieces)-1 && slice(&whole, pieces, from, to+1).lines <= c.functionLines {
			to++
		}
		for last := to; endsFamily != nil && last >= least && last <= end; last-- {
			if endsFamily[last-1] {
				to = last
				break
			}
		}
		if to-from == 1 {
			bundles = append(bundles, pieces[from])
		} else {
			bundles = append(bundles, c.part(slice(&whole, pieces, from, to).node))
		}
		if whole.Final != nil {
			n.Final = append(n.Final, !slices.Contains(whole.Final[from:to], false))
		}
		if whole.Starts != nil {
			n.Starts = append(n.Starts, anyOf(whole.Starts[from:to]))
		}
		from = to
	}
	return bundles
}

// slice returns a node of the same kind as n, whose children are pieces[from:to].
func slice(n *pattern.Node, pieces []piece, from, to int) piece {
	some := &pattern.Node{Op: n.Op}
	if n.Final != nil {
		some.Final = n.Final[from:to]
	}
	if n.Starts != nil {
		some.Starts = n.Starts[from:to]
	}
	return joined(some, pieces[from:to])
}

// anyOf returns the union of starts.
func anyOf(starts []pattern.FirstSet) pattern.FirstSet {
	all := starts[0]
	for _, start := range starts[1:] {
		all = all.Or(start)
	}
	return all
}

// byStart reorders the branches of the alternation n into families, so that the next byte of the
// text leads to a single bundle. A family holds branches whose first characters overlap, in their
// original order. The order among families cannot matter, as at most one family can match. ends
// marks the last branch of each family.
func byStart(n *pattern.Node, branches []piece) (sorted []piece, ends []bool) {
	type family struct {
		start   pattern.FirstSet
		members []int
	}
	var families []family
	for i, start := range n.Starts[:len(branches)] {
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
	final, starts := slices.Clone(n.Final), slices.Clone(n.Starts)
	for _, f := range families {
		slices.Sort(f.members)
		for k, i := range f.members {
			starts[len(sorted)] = n.Starts[i]
			if final != nil {
				final[len(sorted)] = n.Final[i]
			}
			sorted, ends = append(sorted, branches[i]), append(ends, k == len(f.members)-1)
		}
	}
	n.Final, n.Starts = final, starts
	return sorted, ends
}

// catchAlls counts the last branches of an alternation that must stay out of the bundles. Such a
// branch can start with many bytes, as an identifier after a list of keywords can, and would merge
// many families into one.
func catchAlls(starts []pattern.FirstSet) (count int) {
	const most, manyBytes = 4, 10
	for n := 1; n <= min(most, len(starts)-2); n++ {
		if starts[len(starts)-n].Chars.FirstBytes().Len() >= manyBytes {
			count = n
		}
	}
	return count
}

// ownLines estimates the lines of Go for n itself, without those for its children.
func ownLines(n *pattern.Node) (lines int) {
	switch n.Op {
	case pattern.Literal, pattern.Class:
		return 4
	case pattern.Assert:
		return 3
	case pattern.Capture:
		return 2
	case pattern.Look:
		return 9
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
			lines = 5 + 7*len(n.Subs)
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
		} else if n.Min == 0 {
			lines -= 2
		}
	}
	return lines
}

// isFixed reports whether n is tested as a fixed number of bytes.
func isFixed(n *pattern.Node) bool {
	return n.Op == pattern.Literal || n.Op == pattern.Class && n.Set.IsASCII()
}
