package opt

import (
	"go/token"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/tuning"
	"github.com/rulegen/rulegen/ir"
)

// dropRepeatedChecks removes each guard whose outcome is known from a test that every path to
// it has made: an earlier guard, or a condition of the user's such as `o != nil`. A Go call may
// change any fact, so only what is known of parameters and locals outlasts one.
func dropRepeatedChecks(fn *hir.Func) {
	new(checkDropper).block(&fn.Body, nil)
}

type checkDropper struct{ keys hir.Keys }

// fact is the known outcome of a condition, or the least length of a list.
type fact struct {
	about     hir.Expr
	key       string
	holds     bool
	minLength int64
	alias     *hir.Var // if not nil, all that is known is that this variable equals about
}

// facts are never changed in place, so that branches can share them.
type facts []fact

func (known facts) with(f fact) facts {
	if len(known) >= tuning.KnownConditions {
		return known
	}
	return append(slices.Clip(known), f)
}

func (known facts) without(stale func(fact) bool) facts {
	if !slices.ContainsFunc(known, stale) {
		return known
	}
	return slices.DeleteFunc(slices.Clone(known), stale)
}

// block drops the repeated guards of body, and returns what is known at its end.
func (d *checkDropper) block(body *[]hir.Stmt, known facts) facts {
	var kept []hir.Stmt
	for _, s := range *body {
		test, isIf := s.(*hir.If)
		switch {
		case isIf && test.Guard && d.ruledOut(test.Cond, known):
		case isIf && d.isNeedlessNilTest(test, known):
			known = d.block(&test.Then, known)
			kept = append(kept, test.Then...)
		default:
			kept = append(kept, s)
			known = d.stmt(s, known)
		}
	}
	*body = kept
	return known
}

// isNeedlessNilTest reports whether s is `if p != nil { … }` for a p that is known not to be nil, so
// that its body can take its place. `p.x ?? 0` is lowered to such a test. A body that returns stays
// in its `if`, because the statements after it would become unreachable.
func (d *checkDropper) isNeedlessNilTest(s *hir.If, known facts) bool {
	test, ok := s.Cond.(*hir.Binary)
	return ok && test.Op == token.NEQ && test.Y == hir.Nil && !s.Guard && len(s.Else) == 0 && !hir.Leaves(s.Then) && d.ruledOut(hir.Not(test), known)
}

func (d *checkDropper) stmt(s hir.Stmt, known facts) facts {
	if test, ok := s.(*hir.If); ok {
		return d.ifStmt(test, known)
	}
	// A loop's body may run after itself, so all that it changes is forgotten first.
	hir.WalkStmts([]hir.Stmt{s}, func(s hir.Stmt) { known = forget(s, known) })
	hir.Blocks(s, func(body *[]hir.Stmt) { d.block(body, known) })
	if v, value := condition(s); v != nil {
		known = known.with(fact{about: value, alias: v})
	}
	return known
}

// condition gives the variable and the value, if s sets a variable of the Condition role.
func condition(s hir.Stmt) (*hir.Var, hir.Expr) {
	var target, value hir.Expr
	switch s := s.(type) {
	case *hir.Define:
		target, value = s.Vars[0], s.Value
	case *hir.Assign:
		target, value = s.Targets[0], s.Value
	}
	if v, ok := target.(*hir.Var); ok && v.Role == hir.Condition {
		return v, value
	}
	return nil, nil
}

func (d *checkDropper) ifStmt(s *hir.If, known facts) facts {
	known = forget(s, known)
	d.block(&s.Then, d.assume(s.Cond, true, known))
	afterElse := d.block(&s.Else, d.assume(s.Cond, false, known))
	if hir.Leaves(s.Then) {
		return afterElse
	}
	hir.WalkStmts([]hir.Stmt{s}, func(s hir.Stmt) { known = forget(s, known) })
	if s.Guard {
		return d.assume(s.Cond, false, known)
	}
	return known
}

// forget drops the facts that s itself may make untrue.
func forget(s hir.Stmt, known facts) facts {
	writesMemory := false
	hir.Reads(s, func(e *hir.Expr) { writesMemory = writesMemory || hir.HasEffects(*e) })
	assign, _ := s.(*hir.Assign)
	if loop, ok := s.(*hir.Loop); ok {
		assign = loop.Post
	}
	if assign != nil {
		for _, target := range assign.Targets {
			v, plain := target.(*hir.Var)
			writesMemory = writesMemory || !plain || v.Role == hir.Mutable
			known = known.without(func(f fact) bool {
				return plain && (f.alias == v || hir.Contains(f.about, func(e hir.Expr) bool { return e == target }))
			})
		}
	}
	if writesMemory {
		return known.without(func(f fact) bool { return !hir.Stable(f.about) })
	}
	return known
}

// assume adds what follows from cond having the given outcome.
func (d *checkDropper) assume(cond hir.Expr, holds bool, known facts) facts {
	switch cond := cond.(type) {
	case *hir.Unary:
		if cond.Op == token.NOT {
			return d.assume(cond.X, !holds, known)
		}
	case *hir.Logical:
		if holds == (cond.Op == token.LAND) {
			for _, term := range cond.Terms {
				known = d.assume(term, holds, known)
			}
		}
	case *hir.Var:
		if i := slices.IndexFunc(known, func(f fact) bool { return f.alias == cond }); i >= 0 {
			return d.assume(known[i].about, holds, known)
		}
	case *hir.Select: // whether a let is computed
		return known.with(fact{about: cond, key: d.keys.Of(cond), holds: holds})
	case *hir.Binary:
		if list, least := minLength(cond, holds); least > 0 {
			return known.with(fact{about: list, key: d.keys.Of(list), minLength: least})
		}
		if test, holds := checkable(cond, holds); test != nil {
			return known.with(fact{about: test, key: d.keys.Of(test), holds: holds})
		}
	}
	return known
}

// ruledOut reports whether cond is known to be false.
func (d *checkDropper) ruledOut(cond hir.Expr, known facts) bool {
	opposite := d.assume(cond, false, nil)
	if !isPlainCheck(cond) || len(opposite) != 1 {
		return false
	}
	want := opposite[0]
	return slices.ContainsFunc(known, func(f fact) bool {
		return f.key == want.key && f.holds == want.holds && f.minLength >= want.minLength && (f.minLength == 0) == (want.minLength == 0)
	})
}

// isPlainCheck reports whether what assume learns from cond being false says all of that.
func isPlainCheck(cond hir.Expr) bool {
	_, compound := cond.(*hir.Logical)
	not, negated := cond.(*hir.Unary)
	if negated {
		_, flag := not.X.(*hir.Select)
		return flag
	}
	return !compound
}

// checkable gives the test that a guard might repeat, with its outcome, if cond has the given
// outcome: one for nil, for zero, for a negative count or for an index out of range.
func checkable(cond *hir.Binary, holds bool) (hir.Expr, bool) {
	_, withNil := cond.Y.(*hir.Zero)
	n, withInt := hir.IntValue(cond.Y)
	x := cond.X
	// An integer that is converted with no check keeps its value, and so is zero only if it was.
	if widened, ok := x.(*hir.Convert); ok && withInt && widened.Type == ir.Int64 {
		x = widened.X
	}
	switch {
	case (withNil || withInt && n == 0) && (cond.Op == token.EQL || cond.Op == token.NEQ):
		return hir.Op(x, token.EQL, cond.Y), holds == (cond.Op == token.EQL)
	case withInt && n >= 0 && holds && cond.Op == token.GTR:
		return hir.Op(x, token.EQL, hir.Int(0)), false
	case hir.LengthOf(cond.Y) != nil && (cond.Op == token.GEQ || cond.Op == token.LSS):
		return hir.Op(cond.X, token.GEQ, cond.Y), holds == (cond.Op == token.GEQ)
	}
	return nil, false
}

// minLength gives the least length of a list that follows from cond having the given outcome.
func minLength(cond *hir.Binary, holds bool) (list hir.Expr, least int64) {
	n, isInt := hir.IntValue(cond.Y)
	list = hir.LengthOf(cond.X)
	if list == nil || !isInt {
		return nil, 0
	}
	switch op := cond.Op; {
	case holds && op == token.GTR, !holds && op == token.LEQ:
		return list, n + 1
	case holds && op == token.GEQ, !holds && op == token.LSS:
		return list, n
	case n == 0 && (holds && op == token.NEQ || !holds && op == token.EQL):
		return list, 1
	}
	return nil, 0
}
