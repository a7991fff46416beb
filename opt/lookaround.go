package opt

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// shortenLookaround rewrites a lookaround without groups so that it reads less text. All that
// matters of its body is whether there is a match, so the shortest match is as good as any:
//
//	(?=a\w*)     becomes  (?=a)
//	(?<=\d+)     becomes  (?<=\d)
//	(?=.*end)    becomes  (?=.*?end)
//	(?=.*\d)     becomes  (?=[^\n\d]*\d)
//	(?=\s|$)     becomes  (?!\S)
func shortenLookaround(n *pattern.Node) *pattern.Node {
	if n.Op != pattern.Look || len(n.Groups()) > 0 {
		return n
	}
	if set, ok := charOrEdge(n); ok {
		return &pattern.Node{Op: pattern.Look, Behind: n.Behind, Negated: !n.Negated, Subs: []*pattern.Node{pattern.NewClass(set.Not())}}
	}
	items := slices.Clone(n.Subs[0].Items())
	if n.Behind {
		slices.Reverse(items)
	}
	items = withShortestEnd(items)
	for i, item := range items {
		set, isLoop := item.SetLoop()
		if !isLoop || item.Max != pattern.Unbounded {
			continue
		}
		if last, single := items[len(items)-1].Char(); single && i == len(items)-2 && item.Min == 0 && !n.Behind {
			items[i] = pattern.NewRepeat(pattern.NewClass(set.Minus(last)), 0, pattern.Unbounded, false)
			if set.Within(last) {
				items[i] = &pattern.Node{Op: pattern.Empty}
			}
		} else if set.HasAllNonASCII() {
			items[i] = pattern.NewRepeat(item.Subs[0], item.Min, item.Max, true)
		}
	}
	if n.Behind {
		slices.Reverse(items)
	}
	n.Subs = []*pattern.Node{pattern.NewConcat(items...)}
	return n
}

// withShortestEnd returns items, the nodes of a lookaround's body in the order of reading, without
// the optional iterations of the loops at their end.
func withShortestEnd(items []*pattern.Node) []*pattern.Node {
	for len(items) > 0 {
		last := items[len(items)-1]
		if last.Op != pattern.Repeat {
			break
		}
		if last.Min > 0 {
			items[len(items)-1] = pattern.NewRepeat(last.Subs[0], last.Min, last.Min, false)
			break
		}
		items = items[:len(items)-1]
	}
	return items
}

// charOrEdge reports whether the body of the lookaround n is a choice between one character and
// the edge of the text on the side that n looks at. If so, it returns the set of that character.
func charOrEdge(n *pattern.Node) (set pattern.Set, ok bool) {
	edge := pattern.EndText
	if n.Behind {
		edge = pattern.BeginText
	}
	if n.Subs[0].Op != pattern.Alternate {
		return nil, false
	}
	for _, branch := range n.Subs[0].Subs {
		if chars, single := branch.Char(); single {
			set = set.Union(chars)
		} else if branch.Op == pattern.Assert && branch.Assertion == edge {
			ok = true
		} else {
			return nil, false
		}
	}
	return set, ok
}

// dropAtomicGroups makes each atomic group that changes no match a plain one. In (?>\d+), for
// example, giving back a digit could not help the comma to match anyway. If that leaves no atomic
// group and no lookaround, the pattern gets a plain program, which every strategy can run.
func dropAtomicGroups(program *ir.Program) {
	for regex := range ir.EachDecl(ir.Decls[*ir.Regex](program)) {
		p := regex.Pattern
		if !p.Full.Extended() || p.Full.HasEmptyLoop() || p.Bare.HasEmptyLoop() {
			continue
		}
		p.Full, p.Bare = withoutNeedlessAtomics(p.Full), withoutNeedlessAtomics(p.Bare)
		if !p.Full.Extended() && !p.Bare.Extended() && !p.Root.HasEmptyLoop() {
			p.Program = pattern.Compile(p.Full)
		}
	}
}

// withoutNeedlessAtomics returns tree with each atomic group that changes no match replaced by its
// body. It overwrites nodes of tree.
func withoutNeedlessAtomics(tree *pattern.Node) *pattern.Node {
	pattern.WalkFollowed(tree, pattern.Accept, func(n *pattern.Node, next pattern.FirstSet) {
		if n.Op == pattern.Atomic && (next.Certain || hasOneUsefulMatch(n.Subs[0], next)) {
			n.Op = pattern.Concat
		}
	})
	return pattern.Clone(tree)
}

// hasOneUsefulMatch reports whether no match of body but the preferred one can be followed by
// something whose first set is next.
func hasOneUsefulMatch(body *pattern.Node, next pattern.FirstSet) bool {
	// drop-choices may make a lazy loop greedy, and so prefer another match.
	if body.Any(func(n *pattern.Node) bool { return n.Lazy }) {
		return false
	}
	marked := pattern.Clone(body)
	pattern.WalkFollowed(marked, next, dropChoices)
	return !marked.HasChoice()
}
