package opt

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// dropChoices marks the loops and branches that are never worth coming back
// to. A pattern in which it marks them all becomes straight-line code.
func dropChoices(n *pattern.Node, next pattern.FirstSet) {
	switch n.Op {
	case pattern.Repeat:
		markLoop(n, next)
	case pattern.Alternate:
		markBranches(n, next)
	}
}

func markLoop(n *pattern.Node, next pattern.FirstSet) {
	body := n.Subs[0]
	if n.Lazy && next.Certain {
		n.Max, n.Lazy = n.Min, false
	}
	switch {
	case next.Certain && n.Min <= 1:
		// Nothing after an iteration can fail, so not even the body's choices are resumed.
	case body.HasChoice():
		return
	case n.Min == n.Max || next.Certain:
	case !body.Nullable() && !body.Start(next).Overlaps(next):
		// Wherever another iteration fits, what follows does not.
	default:
		// Between two word characters there is no boundary.
		if set, ok := n.SetLoop(); !ok || !next.Boundary || n.Min == 0 || !set.Within(pattern.WordChars) {
			return
		}
	}
	n.Possessive, n.Lazy = true, false
}

func markBranches(n *pattern.Node, next pattern.FirstSet) {
	const fewBranches = 64 // comparing pairs is quadratic
	n.Final = make([]bool, len(n.Subs))
	starts := make([]pattern.FirstSet, len(n.Subs))
	var later pattern.FirstSet
	for i, branch := range slices.Backward(n.Subs) {
		starts[i] = branch.Start(next)
		switch {
		case next.Certain || i == len(n.Subs)-1:
			n.Final[i] = true
		case branch.Nullable():
			// It may match where it has not looked at the text at all.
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

// diverge reports whether a and b need different characters at some fixed offset.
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

// fixedChars appends the first characters of every match of n, and reports whether those are all of it.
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
