package opt

import (
	"slices"

	"github.com/rulegen/rulegen/hir/tuning"
	"github.com/rulegen/rulegen/ir"
)

// inlineLets replaces the use of a let by the let's value, which saves the code that computes it
// lazily. It does so only for a small let that is used once and not inside a loop, so that the
// value is not computed more often than before. It also drops unused lets.
func inlineLets(program *ir.Program) {
	for set := range ir.EachDecl(ir.Decls[*ir.RuleSet](program)) {
		if len(set.Lets) > 0 {
			inlineLetsOf(set)
		}
	}
}

func inlineLetsOf(set *ir.RuleSet) {
	lets, uses := set.Lets, letUses{}
	set.Lets = nil
	ir.Roots(set, func(root *ir.Expr) { uses.count(*root, 1) })
	for _, let := range slices.Backward(lets) { // backwards, because a let can only use earlier lets
		if uses[let] > 0 {
			uses.count(let.Value, 1)
		}
	}

	substitute := func(e ir.Expr) ir.Expr {
		if ref, ok := e.(*ir.LetRef); ok && uses[ref.Let] == 1 {
			return ref.Let.Value
		}
		return e
	}
	var kept []*ir.Let
	for _, let := range lets {
		let.Value = rewriteKeepingText(let.Value, substitute)
		if uses[let] == 1 && ir.Size(let.Value) > tuning.InlinedLetNodes {
			uses[let]++
		}
		if uses[let] > 1 {
			kept = append(kept, let)
		} else if uses[let] == 1 {
			set.InlinedLets = append(set.InlinedLets, let.Name+" = "+let.Value.Base().Source())
		}
	}
	ir.Roots(set, func(root *ir.Expr) { *root = rewriteKeepingText(*root, substitute) })
	set.Lets = kept
}

// letUses counts the uses of each let. A use that rules out inlining, such as one inside a loop,
// counts as two.
type letUses map[*ir.Let]int

func (u letUses) count(e ir.Expr, weight int) {
	switch e := e.(type) {
	case *ir.LetRef:
		u[e.Let] += weight
	case *ir.Fold:
		ir.Children(e, func(child *ir.Expr) {
			if child == &e.Over || child == &e.Start {
				u.count(*child, weight)
			} else {
				u.count(*child, 2)
			}
		})
	// Go code that gets the address of a let must not get that of the fact which the let copies
	case *ir.Address:
		u.count(e.X, 2)
	default:
		ir.Children(e, func(child *ir.Expr) { u.count(*child, weight) })
	}
}
