package opt

import "github.com/rulegen/rulegen/ir/pattern"

// mergeCharsets merges neighbouring branches of one character into one set: [abc]|[def] becomes
// [a-f]. A branch that is a group does not count as a character, so groups are left intact.
func mergeCharsets(n *pattern.Node) *pattern.Node {
	if n.Op != pattern.Alternate {
		return n
	}
	var branches []*pattern.Node
	for _, branch := range n.Subs {
		if set, single := branch.Char(); single && len(branches) > 0 {
			if before, single := branches[len(branches)-1].Char(); single {
				branches[len(branches)-1] = pattern.NewClass(before.Union(set))
				continue
			}
		}
		branches = append(branches, branch)
	}
	return pattern.NewAlternate(branches...)
}
