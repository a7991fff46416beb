package matcher

import (
	"math"
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// provablyLinear reports whether backtracking code for tree does a bounded
// amount of work for each byte of any text: no more than a few times what an
// NFA of the given size may do. Such code needs no budget and no tables.
func provablyLinear(tree *pattern.Node, anchored, skipsLeadingRun bool, programSize int) bool {
	const long = 1 << 20
	limit := float64(4*programSize + 64)
	if steps, _ := work(tree, 1); steps > limit {
		return false
	}
	if steps, _ := work(tree, long); steps > limit*long {
		return false
	}
	return anchored || !rereads(tree, skipsLeadingRun) && !hasWideGap(tree)
}

// hasWideGap reports whether the tree can fail after a loop such as .{0,99}. Over wide
// characters code decodes that iteration by iteration from each start, which is no faster than an NFA.
func hasWideGap(tree *pattern.Node) (found bool) {
	const manyIterations = 6
	pattern.WalkFollowed(tree, pattern.Accept, func(n *pattern.Node, next pattern.FirstSet) {
		set, isSet := n.SetLoop()
		found = found || isSet && n.Max >= manyIterations && !set.Within(pattern.ASCII) && !next.Certain
	})
	return found
}

// rereads reports whether ever more attempts, each from its own start, could
// read the same byte and fail. That takes a loop which can pass over starts.
func rereads(tree *pattern.Node, skipsLeadingRun bool) (found bool) {
	first := tree.Start(pattern.Accept).Chars
	var leading *pattern.Node
	if skipsLeadingRun {
		tree.Any(func(n *pattern.Node) bool {
			leading = n
			return n.Op == pattern.Repeat && n.Max != 0
		})
	}
	pattern.WalkFollowed(tree, pattern.Accept, func(n *pattern.Node, next pattern.FirstSet) {
		if n.Op != pattern.Repeat || n.Max != pattern.Unbounded || n == leading {
			return
		}
		_, isSet := n.SetLoop()
		succeeds := next.Certain && (isSet || n.Min <= 1)
		found = found || !succeeds && n.Alphabet().Overlaps(first)
	})
	return found
}

// work bounds one attempt on a text of the given length: the steps that
// trying everything takes, and in how many ways n can match.
func work(n *pattern.Node, length float64) (steps, ways float64) {
	switch n.Op {
	case pattern.Concat, pattern.Capture:
		ways = 1
		for _, sub := range n.Subs {
			subSteps, subWays := work(sub, length)
			steps, ways = steps+ways*subSteps, ways*subWays
		}
		return steps, ways
	case pattern.Alternate:
		exclusive := n.Final != nil && !slices.Contains(n.Final, false)
		for _, sub := range n.Subs {
			subSteps, subWays := work(sub, length)
			// A final branch that has choices of its own still falls through to the rest.
			steps += subSteps
			if exclusive && subWays == 1 {
				ways = max(ways, 1)
			} else {
				ways += subWays
			}
		}
		return steps, ways
	case pattern.Repeat:
		return loopWork(n, length)
	}
	return 1, 1
}

func loopWork(n *pattern.Node, length float64) (steps, ways float64) {
	iterations := float64(n.Max)
	if n.Max == pattern.Unbounded {
		iterations = float64(n.Min) + length
	}
	body := n.Subs[0]
	steps, ways = work(body, length)
	switch {
	case n.Possessive && neverRereads(body):
		// The loops inside share the text between them, whatever the number of iterations.
		short, _ := work(body, 1)
		return iterations*short + steps, 1
	case n.Possessive:
		return iterations*steps + 1, 1
	case ways > 1:
		ways = math.Pow(ways, iterations) * (iterations + 1)
		return ways * steps, ways
	}
	return iterations*steps + 1, iterations - float64(n.Min) + 1
}

// neverRereads reports whether n only ever moves forwards over more than a bounded stretch.
func neverRereads(n *pattern.Node) bool {
	return !n.HasChoice() && !n.Any(func(inner *pattern.Node) bool {
		if _, isSet := inner.SetLoop(); isSet || inner.Op != pattern.Alternate && inner.Op != pattern.Repeat {
			return false
		}
		// An abandoned branch or iteration is read again, unless it is a lone set loop.
		return slices.ContainsFunc(inner.Subs, func(sub *pattern.Node) bool {
			_, isSet := sub.SetLoop()
			_, longest := sub.Length()
			return !isSet && longest == pattern.Unbounded
		})
	})
}
