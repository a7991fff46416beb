package opt

import (
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// dropEmptyIterations rewrites greedy loops whose body can be empty so that it cannot, which lets
// them become code: (\w*\s*)* becomes (\w+\s*|\s+)+|(), in which both groups have the same number.
//
// In regexp, such a loop takes an empty iteration only as its first, and then ends. The rewrite says
// the same, provided that the empty match is the one that the body prefers least. The argument fails
// inside another loop with an empty body, so a tree is changed only if no such loop remains.
func dropEmptyIterations(program *ir.Program) {
	for regex := range ir.EachDecl(ir.Decls[*ir.Regex](program)) {
		for _, tree := range []**pattern.Node{&regex.Pattern.Full, &regex.Pattern.Bare} {
			simpler := pattern.RewriteForward(*tree, func(n *pattern.Node) *pattern.Node {
				return withoutEmptyIterations(n, regex.Pattern.Root.Extended())
			})
			if !simpler.HasEmptyLoop() {
				*tree = simpler
			}
		}
	}
}

// withoutEmptyIterations returns the rewritten form of n, or n itself if it has none. In a pattern
// with lookaround or atomic groups, which extended reports, only (x*)* is rewritten.
func withoutEmptyIterations(n *pattern.Node, extended bool) *pattern.Node {
	const smallBody = 16 // the rewritten body grows with the square of this size
	if n.Op != pattern.Repeat || n.Lazy || n.Min > 1 || n.Max != pattern.Unbounded {
		return n
	}
	body := n.Subs[0]
	inner := body
	if inner.Op == pattern.Capture {
		inner = inner.Subs[0]
	}
	if _, ok := greedySet(inner); ok && inner.Min == 0 && inner.Max == pattern.Unbounded {
		return body // a second iteration could only reach positions that the first has tried
	}
	if extended || body.Size() > smallBody {
		return n
	}
	consuming, empty := splitOffEmpty(body)
	if empty == nil || len(consuming) == 0 {
		return n
	}
	return pattern.NewAlternate(pattern.NewRepeat(pattern.NewAlternate(consuming...), 1, pattern.Unbounded, false), empty)
}

// splitOffEmpty divides the matches of n into branches that consume text, the most preferred first,
// and a node for the empty match, which records the same groups. For a*(b?) those are a+(b?), (b)
// and (). empty is nil unless n always has an empty match, and prefers every other match to it.
func splitOffEmpty(n *pattern.Node) (consuming []*pattern.Node, empty *pattern.Node) {
	switch n.Op {
	case pattern.Empty:
		return nil, n
	case pattern.Repeat:
		if n.Min == 0 && !n.Lazy && !n.Subs[0].Nullable() {
			return []*pattern.Node{pattern.NewRepeat(n.Subs[0], 1, n.Max, false)}, pattern.NewLiteral("")
		}
	case pattern.Capture:
		captured := func(sub *pattern.Node) *pattern.Node {
			return &pattern.Node{Op: pattern.Capture, Group: n.Group, Subs: []*pattern.Node{sub}}
		}
		if consuming, empty = splitOffEmpty(n.Subs[0]); empty != nil && len(consuming) > 0 {
			return []*pattern.Node{captured(pattern.NewAlternate(consuming...))}, captured(empty)
		}
	case pattern.Alternate:
		if earlier := n.Subs[:len(n.Subs)-1]; !slices.ContainsFunc(earlier, (*pattern.Node).Nullable) {
			consuming, empty = splitOffEmpty(n.Subs[len(earlier)])
			return slices.Concat(earlier, consuming), empty
		}
	case pattern.Concat:
		empty = pattern.NewLiteral("")
		for i, item := range n.Subs {
			branches, skipped := splitOffEmpty(item)
			if skipped == nil || len(branches) == 0 {
				return nil, nil
			}
			branch := pattern.NewConcat(empty, pattern.NewAlternate(branches...), pattern.NewConcat(n.Subs[i+1:]...))
			consuming, empty = append(consuming, pattern.Clone(branch)), pattern.NewConcat(empty, skipped)
		}
		return consuming, empty
	}
	return nil, nil
}
