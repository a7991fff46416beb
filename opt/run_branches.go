package opt

import "github.com/rulegen/rulegen/ir/pattern"

// runBranches lets a one-character branch of a possessive loop consume a whole run in one
// iteration: (?:[^"]|"")* becomes (?:[^"]+|"")*. The new inner loop can then scan many bytes at a
// time.
func runBranches(n *pattern.Node, next pattern.FirstSet) {
	if n.Op != pattern.Repeat || !n.Possessive || n.Min > 1 || n.Max != pattern.Unbounded || n.Subs[0].Op != pattern.Alternate {
		return
	}
	var earlier pattern.Set
	branches := n.Subs[0].Subs
	for i, branch := range branches {
		start := branch.Start(next).Chars
		if branch.Op == pattern.Class && !branch.Set.Overlaps(earlier) {
			branches[i] = pattern.NewRepeat(branch, 1, pattern.Unbounded, false)
			branches[i].Possessive = true
		}
		earlier = earlier.Union(start)
	}
}
