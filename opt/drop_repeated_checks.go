package opt

import (
	"go/token"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/tuning"
	"github.com/rulegen/rulegen/ir"
)

// dropRepeatedChecks removes each guard that cannot fire, because every path to it has already made
// the same test. That test may be an earlier guard, or a condition of the user's. In `o != nil and
// o.Total > 5`, for example, reading o.Total needs no guard for nil.
//
// The pass walks each function forwards, and keeps a list of what is known to hold. A call of the
// user's Go code may change any memory, so only knowledge about parameters and local variables
// survives one.
func dropRepeatedChecks(fn *hir.Func) {
	new(checkDropper).block(&fn.Body, nil)
}

type checkDropper struct{ keys hir.Keys }

// A premise is something that is known at a point in a function. It says one of three things: that
// the condition about has the outcome holds, that the list about has at least minLength elements,
// or that the variable alias equals about. key is the [hir.Keys] text of about.
type premise struct {
	about     hir.Expr
	key       string
	holds     bool
	minLength int64
	alias     *hir.Var // nil unless the premise is of the third kind
}

// premises is all that is known at a point in a function. The slice is never changed in place, so
// that branches can share it.
type premises []premise

func (known premises) with(f premise) premises {
	if len(known) >= tuning.KnownConditions {
		return known
	}
	return append(slices.Clip(known), f)
}

func (known premises) without(stale func(premise) bool) premises {
	if !slices.ContainsFunc(known, stale) {
		return known
	}
	return slices.DeleteFunc(slices.Clone(known), stale)
}

// block drops the repeated guards of body, given what is known at its start. It returns what is
// known at its end.
func (d *checkDropper) block(body *[]hir.Stmt, known premises) premises {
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
func (d *checkDropper) isNeedlessNilTest(s *hir.If, known premises) bool {
	test, ok := s.Cond.(*hir.Binary)
	return ok && test.Op == token.NEQ && test.Y == hir.Nil && !s.Guard && len(s.Else) == 0 && !hir.Leaves(s.Then) && d.ruledOut(hir.Not(test), known)
}

func (d *checkDropper) stmt(s hir.Stmt, known premises) premises {
	if test, ok := s.(*hir.If); ok {
		return d.ifStmt(test, known)
	}
	// The body of a loop also runs after its own earlier iterations, so first forget everything
	// that the body may change.
	hir.WalkStmts([]hir.Stmt{s}, func(s hir.Stmt) { known = forget(s, known) })
	hir.Blocks(s, func(body *[]hir.Stmt) { d.block(body, known) })
	if v, value := condition(s); v != nil {
		known = known.with(premise{about: value, alias: v})
	}
	return known
}

// condition returns the variable and its new value if s defines or assigns a variable of the role
// [hir.Condition]. Otherwise it returns nils.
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

func (d *checkDropper) ifStmt(s *hir.If, known premises) premises {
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

// forget returns known without the premises that s may invalidate, by an assignment or a call. It
// does not look into statements nested in s.
func forget(s hir.Stmt, known premises) premises {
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
			known = known.without(func(f premise) bool {
				return plain && (f.alias == v || hir.Contains(f.about, func(e hir.Expr) bool { return e == target }))
			})
		}
	}
	if writesMemory {
		return known.without(func(f premise) bool { return !hir.Stable(f.about) })
	}
	return known
}

// assume returns known, extended by what follows if cond evaluates to holds.
func (d *checkDropper) assume(cond hir.Expr, holds bool, known premises) premises {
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
		if i := slices.IndexFunc(known, func(f premise) bool { return f.alias == cond }); i >= 0 {
			return d.assume(known[i].about, holds, known)
		}
	case *hir.Select: // a bool field, such as the flag that says that a let has been computed
		return known.with(premise{about: cond, key: d.keys.Of(cond), holds: holds})
	case *hir.Binary:
		if list, least := minLength(cond, holds); least > 0 {
			return known.with(premise{about: list, key: d.keys.Of(list), minLength: least})
		}
		if test, holds := checkable(cond, holds); test != nil {
			return known.with(premise{about: test, key: d.keys.Of(test), holds: holds})
		}
	}
	return known
}

// ruledOut reports whether cond is known to be false.
func (d *checkDropper) ruledOut(cond hir.Expr, known premises) bool {
	opposite := d.assume(cond, false, nil)
	if !isPlainCheck(cond) || len(opposite) != 1 {
		return false
	}
	want := opposite[0]
	return slices.ContainsFunc(known, func(f premise) bool {
		return f.key == want.key && f.holds == want.holds && f.minLength >= want.minLength && (f.minLength == 0) == (want.minLength == 0)
	})
}

// isPlainCheck reports whether cond is a single test rather than a combination of tests. Only then
// does knowing the one premise that assume derives from cond suffice to know its outcome.
func isPlainCheck(cond hir.Expr) bool {
	_, compound := cond.(*hir.Logical)
	not, negated := cond.(*hir.Unary)
	if negated {
		_, flag := not.X.(*hir.Select)
		return flag
	}
	return !compound
}

// checkable takes a comparison that is known to evaluate to holds, and restates it as a test that a
// guard would make: `x == nil`, `x == 0` or `i >= len(list)`. It returns that test and its outcome,
// or nil if none follows. For example, if `n > 5` is true, then `n == 0` is false.
func checkable(cond *hir.Binary, holds bool) (hir.Expr, bool) {
	_, withNil := cond.Y.(*hir.Zero)
	n, withInt := hir.IntValue(cond.Y)
	x := cond.X
	// A plain conversion to int64 keeps the value, so int64(n) is zero exactly when n is.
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

// minLength returns a list and its least possible length, if cond compares the length of that list
// with a constant and evaluates to holds. For example, a true `len(xs) > 2` gives xs and 3. least
// is 0 if nothing follows.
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
