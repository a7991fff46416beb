package opt

import (
	"strings"

	"github.com/rulegen/rulegen/ir/pattern"
)

const (
	// maxUnrolled is the most nodes, or bytes of a literal, that unrolling one loop may produce.
	maxUnrolled = 48
	// maxUnrolledTree is the size in nodes from which only loops over a single character are still
	// unrolled.
	maxUnrolledTree = 150
)

// unrollCounters writes out the required iterations of a loop, so that they fuse with their
// neighbours: a{2,4} becomes aaa{0,2}. Before a literal it peels off the optional iterations too:
// a{2,4}b becomes aa(?:aab|ab|b).
func unrollCounters(tree *pattern.Node) *pattern.Node {
	size := tree.Size()
	return pattern.RewriteForward(tree, func(n *pattern.Node) *pattern.Node {
		if n.Op == pattern.Concat {
			return withPeeledLoops(n)
		}
		if _, single := n.SetLoop(); single || n.Op == pattern.Repeat && size < maxUnrolledTree {
			longer := unrolled(n)
			size += longer.Size() - n.Size()
			return longer
		}
		return n
	})
}

func withPeeledLoops(n *pattern.Node) *pattern.Node {
	var items []*pattern.Node
	for _, item := range n.Subs {
		if last := len(items) - 1; last >= 0 && peelable(items[last], item) {
			items[last] = peeled(items[last], item)
		} else {
			items = append(items, item)
		}
	}
	return pattern.NewConcat(items...)
}

// unrolled returns the loop n with its required iterations written out, or n itself if that would
// not pay.
func unrolled(n *pattern.Node) *pattern.Node {
	body := n.Subs[0]
	set, single := body.Char()
	size := max(body.Size(), len(body.Text))
	// kept is how many of the required iterations stay in the loop.
	var kept int
	switch {
	case len(body.Groups()) > 0 || size > maxUnrolled/2:
		return n // a copied group would lose what earlier iterations recorded
	case n.Min == n.Max && (body.Op != pattern.Class || set.IsASCII()):
	case body.Op == pattern.Literal && n.Max != pattern.Unbounded:
	case single:
		return n // one tight loop is better than two
	default:
		// Keep one required iteration in the loop. The copies before it are then always followed by
		// another iteration, and never by what follows the loop, which lets drop-choices prove
		// more.
		kept = 1
	}
	count := n.Min - kept
	if count <= 0 {
		return n
	}
	rest := &pattern.Node{Op: pattern.Repeat, Subs: n.Subs, Min: kept, Max: n.Max, Lazy: n.Lazy}
	if n.Max != pattern.Unbounded {
		rest.Max -= count
	}
	if count*size > maxUnrolled {
		if kept == 0 {
			return n
		}
		return pattern.NewConcat(pattern.NewRepeat(body, count, count, false), pattern.Clone(rest))
	}
	var items []*pattern.Node
	for range count {
		items = append(items, pattern.Clone(body))
	}
	return pattern.NewConcat(append(items, pattern.Clone(rest))...)
}

// peelable reports whether loop is a few optional copies of a literal, and next is a short literal.
func peelable(loop, next *pattern.Node) bool {
	const fewIterations, shortLiteral = 2, 8
	return loop.Op == pattern.Repeat && loop.Subs[0].Op == pattern.Literal && !loop.Lazy &&
		loop.Min == 0 && loop.Max != pattern.Unbounded && loop.Max <= fewIterations &&
		next.Op == pattern.Literal && len(next.Text) <= shortLiteral
}

// peeled returns loop followed by next as an alternation of literals, longest first.
func peeled(loop, next *pattern.Node) *pattern.Node {
	var branches []*pattern.Node
	for iterations := loop.Max; iterations >= 0; iterations-- {
		branches = append(branches, pattern.NewLiteral(strings.Repeat(loop.Subs[0].Text, iterations)+next.Text))
	}
	return pattern.NewAlternate(branches...)
}
