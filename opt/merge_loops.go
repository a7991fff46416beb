package opt

import (
	"slices"

	"github.com/rulegen/rulegen/ir/pattern"
)

// mergeLoops merges adjacent or nested greedy loops over one set, which would only find the same
// matches in more ways: .*.* becomes .*, and (?:a+)+ becomes a+. A group records only its last
// iteration, so (a?){9} becomes a{0,8}(a?).
func mergeLoops(n *pattern.Node) *pattern.Node {
	switch n.Op {
	case pattern.Repeat:
		inner := n.Subs[0]
		if _, ok := greedySet(inner); ok && !n.Lazy && inner.Min == 1 && inner.Max == pattern.Unbounded {
			return pattern.NewRepeat(inner.Subs[0], n.Min, pattern.Unbounded, false)
		}
		if n.Min == n.Max {
			return countedRuns(n)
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

// countedRuns returns the loop n, which has a fixed count, with its iterations merged if each is a
// greedy loop over a set, or a group around one. Otherwise it returns n.
func countedRuns(n *pattern.Node) *pattern.Node {
	run, count, last := n.Subs[0], n.Min, pattern.NewLiteral("")
	if run.Op == pattern.Capture {
		run, count, last = run.Subs[0], count-1, run
	}
	if _, ok := greedySet(run); !ok {
		return n
	}
	most := pattern.Unbounded
	if run.Max != pattern.Unbounded {
		most = run.Max * count
	}
	return pattern.NewConcat(pattern.NewRepeat(pattern.Clone(run.Subs[0]), run.Min*count, most, false), last)
}

func greedySet(n *pattern.Node) (pattern.Set, bool) {
	set, ok := n.SetLoop()
	return set, ok && !n.Lazy
}
