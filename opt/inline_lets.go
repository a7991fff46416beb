package opt

import (
	"slices"

	"github.com/rulegen/rulegen/hir/tuning"
	"github.com/rulegen/rulegen/ir"
)

// inlineLets puts the value of a let in place of its name where that computes it no more often:
// if it is small, named once and not in a loop. It drops the lets that nothing names.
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
	for _, let := range slices.Backward(lets) { // a let names only those before it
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

// letUses counts the names of each let. A use that rules out inlining counts as two.
type letUses map[*ir.Let]int

func (u letUses) count(e ir.Expr, weight int) {
	switch e := e.(type) {
	case *ir.LetRef:
		u[e.Let] += weight
	case *ir.Fold:
		ir.Children(e, func(child *ir.Expr) {
			if child == &e.Over {
				u.count(*child, weight)
			} else {
				u.count(*child, 2)
			}
		})
	case *ir.Address: // a pointer to a let's copy must not become one to a fact
		u.count(e.X, 2)
	default:
		ir.Children(e, func(child *ir.Expr) { u.count(*child, weight) })
	}
}
