package opt

import (
	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// dropStarOfStar turns (x*)* and (x*)+, for a set x, into (x*). It is the one
// common loop whose body can be empty, and so can become code after all:
// regexp's second iteration only ever comes to positions that the first has tried.
// That does not hold inside another such loop, so a tree changes only if none is left.
func dropStarOfStar(program *ir.Program) {
	for regex := range ir.EachDecl(ir.Decls[*ir.Regex](program)) {
		for _, tree := range []**pattern.Node{&regex.Pattern.Full, &regex.Pattern.Bare} {
			if simpler := pattern.Rewrite(*tree, withoutOuterStar); !simpler.HasEmptyLoop() {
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
