package opt

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// mergeLoops merges adjacent or nested greedy loops over one set, which would only find the same
// matches in more ways: .*.* becomes .*, and (?:a+)+ becomes a+.
func mergeLoops(n *pattern.Node) *pattern.Node {
	switch n.Op {
	case pattern.Repeat:
		inner := n.Subs[0]
		if _, ok := greedySet(inner); ok && !n.Lazy && inner.Min == 1 && inner.Max == pattern.Unbounded {
			return pattern.NewRepeat(inner.Subs[0], n.Min, pattern.Unbounded, false)
		}
	case pattern.Concat:
		var items []*pattern.Node
		for _, item := range n.Subs {
			if set, ok := greedySet(item); ok && len(items) > 0 {
				last := items[len(items)-1]
				if before, ok := greedySet(last); ok && slices.Equal(before, set) {
					items[len(items)-1] = pattern.NewRepeat(item.Subs[0], last.Min+item.Min, pattern.AddBounds(last.Max, item.Max), false)
					continue
				}
			}
			items = append(items, item)
		}
		return pattern.NewConcat(items...)
	}
	return n
}

func greedySet(n *pattern.Node) (pattern.Set, bool) {
	set, ok := n.SetLoop()
	return set, ok && !n.Lazy
}
