package opt

import (
	"go/token"

	"github.com/rulegen/rulegen/hir"
)

// joinConditions merges nested ifs back into one condition. Lowering splits `a and b` into two
// steps when b needs a guard of its own. Once drop-repeated-checks has removed that guard, the
// steps can be `a && b` again.
func joinConditions(fn *hir.Func) {
	reads := hir.CountReads(fn.Body)
	hir.RewriteBlocks(&fn.Body, func(body []hir.Stmt) []hir.Stmt {
		joined := body[:0]
		for _, s := range body {
			if n := len(joined); n > 0 && joinStep(joined[n-1], s, reads) {
				continue
			} else if n > 0 && inlineCondition(joined[n-1], s, reads) {
				joined = joined[:n-1]
			}
			joined = append(joined, joinNested(s))
		}
		return joined
	})
}

// joinNested turns `if a { if b { … } }` into `if a && b { … }`.
func joinNested(s hir.Stmt) hir.Stmt {
	if outer, ok := s.(*hir.If); ok && len(outer.Then) == 1 && len(outer.Else) == 0 {
		if inner, ok := outer.Then[0].(*hir.If); ok && len(inner.Else) == 0 && !hir.HasEffects(outer.Cond) && !hir.HasEffects(inner.Cond) {
			return &hir.If{Cond: hir.And(outer.Cond, inner.Cond), Then: inner.Then}
		}
	}
	return s
}

// joinStep takes first as `v = a` and second as `if v { v = b }`, and changes first to `v = a &&
// b`. With `if !v` it uses ||. It reports whether it did so, in which case it lowers v's count in
// reads, and the caller drops second.
func joinStep(first, second hir.Stmt, reads map[*hir.Var]int) bool {
	v, a := condition(first)
	test, ok := second.(*hir.If)
	if v == nil || !ok || len(test.Then) != 1 || len(test.Else) > 0 {
		return false
	}
	op, tested := token.LAND, test.Cond
	if not, ok := tested.(*hir.Unary); ok && not.Op == token.NOT {
		op, tested = token.LOR, not.X
	}
	again, b := condition(test.Then[0])
	if again != v || tested != v {
		return false
	}
	hir.Reads(first, func(value *hir.Expr) { *value = hir.Join(op, a, b) })
	reads[v]--
	return true
}

// inlineCondition substitutes a for v in second, where first is `v := a` for a variable of the role
// [hir.Condition], and second holds the only read of v. It reports whether it did so, in which case
// the caller drops first.
func inlineCondition(first, second hir.Stmt, reads map[*hir.Var]int) bool {
	v, value := condition(first)
	_, defines := first.(*hir.Define)
	_, loops := second.(*hir.Loop)
	if _, constant := value.(*hir.Const); !defines || v == nil || reads[v] != 1 || loops || constant {
		return false
	}
	assigned := false
	hir.WalkStmts([]hir.Stmt{second}, func(s hir.Stmt) {
		target, _ := condition(s)
		assigned = assigned || target == v
	})
	// A match that fills an array of groups must run before the array is read. Within one
	// expression Go guarantees that order only across && and ||, so such a match moves only into a
	// condition.
	_, tests := second.(*hir.If)
	if assigned || !tests && hir.Contains(value, fillsGroups) {
		return false
	}
	inlined := false
	hir.Reads(second, func(root *hir.Expr) {
		*root = hir.Replace(*root, func(e hir.Expr) hir.Expr {
			switch e := e.(type) {
			case *hir.Var:
				if e == v {
					inlined = true
					return value
				}
			case *hir.Logical:
				if inlined {
					return hir.Join(e.Op, e.Terms...)
				}
			}
			return e
		})
	})
	return inlined
}

func fillsGroups(e hir.Expr) bool {
	match, ok := e.(*hir.Matches)
	return ok && match.Groups != nil
}
