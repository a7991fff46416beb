package opt

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// dropChoices marks the loops and branches to which backtracking never needs to return. In \d+, for
// example, giving back a digit cannot help a following comma to match, so the loop becomes
// possessive. A pattern in which every choice is marked becomes straight-line code.
func dropChoices(n *pattern.Node, next pattern.FirstSet) {
	switch n.Op {
	case pattern.Repeat:
		markLoop(n, next)
	case pattern.Alternate:
		markBranches(n, next)
	}
}

// markLoop marks the loop n as possessive if that cannot change any match. next is the first set of
// what follows the loop.
func markLoop(n *pattern.Node, next pattern.FirstSet) {
	body := n.Subs[0]
	if n.Lazy && next.Certain {
		n.Max, n.Lazy = n.Min, false
	}
	switch {
	case next.Certain && n.Min <= 1:
		// Nothing after an iteration can fail, so backtracking never returns, not even to a choice
		// in the body.
	case body.HasChoice():
		return
	case n.Min == n.Max || next.Certain:
	case !body.Nullable() && !body.Start(next).Overlaps(next):
		// An iteration and what follows the loop start with different characters, so at most one of
		// them fits.
	default:
		// In \w+\b, giving back a character leaves the cursor between two word characters, where \b
		// fails.
		if set, ok := n.SetLoop(); !ok || !next.Boundary || n.Min == 0 || !set.Within(pattern.WordChars) {
			return
		}
	}
	n.Possessive, n.Lazy = true, false
}

// markBranches sets n.Final. A branch is final if no later branch can match at a position where it
// has matched, or if nothing after the alternation can fail.
func markBranches(n *pattern.Node, next pattern.FirstSet) {
	const fewBranches = 64 // above this, comparing all pairs of branches takes too long
	covered := n.Final     // the marks of drop-covered-choices
	n.Final = make([]bool, len(n.Subs))
	starts := make([]pattern.FirstSet, len(n.Subs))
	var later pattern.FirstSet
	for i, branch := range slices.Backward(n.Subs) {
		starts[i] = branch.Start(next)
		switch {
		case next.Certain || i == len(n.Subs)-1 || covered != nil && covered[i]:
			n.Final[i] = true
		case branch.Nullable():
			// A branch that matched the empty text tells nothing about the next character, so it is
			// not final.
		case !starts[i].Overlaps(later):
			n.Final[i] = true
		case len(n.Subs) <= fewBranches:
			n.Final[i] = true
			for j := i + 1; j < len(n.Subs) && n.Final[i]; j++ {
				n.Final[i] = !starts[i].Overlaps(starts[j]) || diverge(branch, n.Subs[j])
			}
		}
		later = later.Or(starts[i])
	}
}

// diverge reports whether a and b cannot both match at one position, because they need different
// characters at some fixed offset.
func diverge(a, b *pattern.Node) bool {
	first, _ := fixedChars(nil, a)
	second, _ := fixedChars(nil, b)
	for i := range min(len(first), len(second)) {
		if !first[i].Overlaps(second[i]) {
			return true
		}
	}
	return false
}

// fixedChars appends to sets the character set at each leading offset of a match of n. It stops at
// the first loop or alternation, and reports whether it has covered all of n.
func fixedChars(sets []pattern.Set, n *pattern.Node) (_ []pattern.Set, whole bool) {
	const enough = 16
	switch n.Op {
	case pattern.Literal:
		for _, c := range n.Text {
			sets = append(sets, pattern.Set{{Lo: c, Hi: c}})
			if len(sets) >= enough {
				return sets, false
			}
		}
	case pattern.Class:
		return append(sets, n.Set), true
	case pattern.Look:
		return sets, true
	case pattern.Alternate, pattern.Repeat:
		return sets, false
	}
	for _, sub := range n.Subs {
		sets, whole = fixedChars(sets, sub)
		if !whole {
			return sets, false
		}
	}
	return sets, true
}
