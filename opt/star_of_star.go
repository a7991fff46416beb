package opt

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// dropStarOfStar turns (x*)* and (x*)+, where x is one character, into (x*). These are the only
// common loops whose body can be empty, and the rewrite lets them become code. It is safe because a
// second iteration could only reach positions that the first has already tried. That argument fails
// inside another loop with an empty body, so a tree is changed only if no such loop remains.
func dropStarOfStar(program *ir.Program) {
	for regex := range ir.EachDecl(ir.Decls[*ir.Regex](program)) {
		for _, tree := range []**pattern.Node{&regex.Pattern.Full, &regex.Pattern.Bare} {
			if simpler := pattern.RewriteForward(*tree, withoutOuterStar); !simpler.HasEmptyLoop() {
				*tree = simpler
			}
		}
	}
}

func withoutOuterStar(n *pattern.Node) *pattern.Node {
	if n.Op != pattern.Repeat || n.Lazy || n.Min > 1 || n.Max != pattern.Unbounded {
		return n
	}
	inner := n.Subs[0]
	if inner.Op == pattern.Capture {
		inner = inner.Subs[0]
	}
	if _, ok := greedySet(inner); ok && inner.Min == 0 && inner.Max == pattern.Unbounded {
		return n.Subs[0]
	}
	return n
}
