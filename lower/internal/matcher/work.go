package matcher

import (
	"math"
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// provablyLinear reports whether backtracking code for tree is sure to take linear time on any
// text. The work for each byte must be at most a few times what an NFA of programSize instructions
// may do. Such code needs no backtracking budget and no Engine.
func provablyLinear(tree *pattern.Node, anchored, skipsLeadingRun bool, programSize int) bool {
	const long = 1 << 20
	limit := float64(4*programSize + 64)
	if steps, _ := work(tree, 1, false); steps > limit {
		return false
	}
	if steps, _ := work(tree, long, false); steps > limit*long {
		return false
	}
	return anchored || !rereads(tree, skipsLeadingRun) && !hasWideGap(tree) && !looksFar(tree)
}

// hasWideGap reports whether tree can fail after a counted loop over characters beyond ASCII, such
// as .{0,99}. On text in such characters, code decodes the whole gap again from each start, which
// is no faster than an NFA.
func hasWideGap(tree *pattern.Node) (found bool) {
	const manyIterations = 6
	pattern.WalkFollowed(tree, pattern.Accept, func(n *pattern.Node, next pattern.FirstSet) {
		set, isSet := n.SetLoop()
		found = found || isSet && n.Max >= manyIterations && !set.Within(pattern.ASCII) && !next.Certain
	})
	return found
}

// rereads reports whether an unbounded number of attempts, each from a different start, could read
// the same byte and then fail, which takes quadratic time. That needs an unbounded loop that can
// consume a character with which a match starts, as in a\w*z on "aaaa".
func rereads(tree *pattern.Node, skipsLeadingRun bool) (found bool) {
	first := tree.Start(pattern.Accept).Chars
	var leading *pattern.Node
	if skipsLeadingRun {
		tree.Any(func(n *pattern.Node) bool {
			leading = n
			return n.Op == pattern.Repeat && n.Max != 0
		})
	}
	passesStarts := func(n *pattern.Node) bool {
		return n.Op == pattern.Repeat && n.Max == pattern.Unbounded && n != leading && n.Alphabet().Overlaps(first)
	}
	pattern.WalkFollowed(tree, pattern.Accept, func(n *pattern.Node, next pattern.FirstSet) {
		_, isSet := n.SetLoop()
		switch {
		case n.Op == pattern.Atomic && !next.Certain:
			found = found || n.Any(passesStarts) // its loops may succeed, and the attempt still fail
		case !next.Certain || !isSet && n.Min > 1:
			found = found || passesStarts(n)
		}
	})
	return found
}

// work returns two upper bounds for one attempt to match n in a text of the given length: the steps
// that trying every path takes, and the number of ways in which n can match. backward
// says that n is read from right to left, as it is in a lookbehind.
func work(n *pattern.Node, length float64, backward bool) (steps, ways float64) {
	switch n.Op {
	case pattern.Concat, pattern.Capture:
		inOrder := slices.All(n.Subs)
		if backward {
			inOrder = slices.Backward(n.Subs)
		}
		ways = 1
		for _, sub := range inOrder {
			subSteps, subWays := work(sub, length, backward)
			steps, ways = steps+ways*subSteps, ways*subWays
		}
		return steps, ways
	case pattern.Alternate:
		exclusive := n.Final != nil && !slices.Contains(n.Final, false)
		for _, sub := range n.Subs {
			subSteps, subWays := work(sub, length, backward)
			// A final branch that can match in several ways still falls through to the later
			// branches once those ways are used up.
			steps += subSteps
			if exclusive && subWays == 1 {
				ways = max(ways, 1)
			} else {
				ways += subWays
			}
		}
		return steps, ways
	case pattern.Look, pattern.Atomic:
		steps, _ = work(n.Subs[0], length, n.ReadsBackward(backward))
		return steps, 1
	case pattern.Repeat:
		return loopWork(n, length, backward)
	}
	return 1, 1
}

// loopWork returns two upper bounds for one attempt to match the loop n in a text of the given
// length: the steps that trying every path takes, and the number of ways in which n can match.
func loopWork(n *pattern.Node, length float64, backward bool) (steps, ways float64) {
	iterations := float64(n.Max)
	if n.Max == pattern.Unbounded {
		iterations = float64(n.Min) + length
	}
	body := n.Subs[0]
	steps, ways = work(body, length, backward)
	switch {
	case n.Possessive && neverRereads(body):
		// The inner loops never reread, so together they consume the text at most once, however
		// many iterations there are.
		short, _ := work(body, 1, backward)
		return iterations*short + steps, 1
	case n.Possessive:
		return iterations*steps + 1, 1
	case ways > 1:
		ways = math.Pow(ways, iterations) * (iterations + 1)
		return ways * steps, ways
	}
	return iterations*steps + 1, iterations - float64(n.Min) + 1
}

// neverRereads reports whether matching n never goes back in the text by more than a bounded
// distance.
func neverRereads(n *pattern.Node) bool {
	return !n.HasChoice() && !n.Any(func(inner *pattern.Node) bool {
		if inner.Op == pattern.Look || inner.Op == pattern.Atomic {
			return isUnbounded(inner.Subs[0]) && (inner.Op == pattern.Look || inner.Subs[0].HasChoice())
		}
		if _, isSet := inner.SetLoop(); isSet || inner.Op != pattern.Alternate && inner.Op != pattern.Repeat {
			return false
		}
		// The text of a failed branch or iteration is read again. That is bounded if the branch has
		// a greatest length, or is a single loop over a set, which fails only near its start.
		return slices.ContainsFunc(inner.Subs, func(sub *pattern.Node) bool {
			_, isSet := sub.SetLoop()
			return !isSet && isUnbounded(sub)
		})
	})
}
