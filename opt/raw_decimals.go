package opt

import (
	"slices"

	"github.com/rulegen/rulegen/hir"
)

// keepDecimalsRaw spares intermediate decimals the cost of being normalized. The runtime normalizes
// each result, as from 490/100 to 49/10, so that equal decimals are identical to Go's ==. A result
// that only feeds further arithmetic never meets ==, so it can stay raw, which means not normalized:
//
//	return a.Mul(b).Add(c)   becomes   return a.MulRaw(b).Add(c)
//
// A local variable, such as a running sum, stays raw too if every read of it accepts a raw decimal.
func keepDecimalsRaw(fn *hir.Func) {
	otherReads := hir.CountReads(fn.Body) // of each variable, the reads that need a normalized decimal
	hir.WalkReads(fn.Body, func(e hir.Expr) {
		for _, operand := range rawOperands(e) {
			if v, ok := operand.(*hir.Var); ok {
				otherReads[v]--
			}
		}
	})
	staysRaw := map[hir.Expr]bool{}
	hir.WalkStmts(fn.Body, func(s hir.Stmt) {
		hir.Reads(s, func(e *hir.Expr) { *e = hir.Replace(*e, withRawOperands) })
		switch s := s.(type) {
		case *hir.Define:
			if v := s.Vars[0]; otherReads[v] == 0 {
				staysRaw[v] = true
				s.Value = asRaw(s.Value)
			}
		case *hir.Assign:
			if staysRaw[s.Targets[0]] {
				s.Value = asRaw(s.Value)
			}
		}
	})
}

// rawOperands returns the operands of e that may be raw without changing the result of e.
func rawOperands(e hir.Expr) []hir.Expr {
	switch e := e.(type) {
	case *hir.Exact:
		if acceptsRaw(e) {
			return e.Args
		}
	case *hir.Call: // the fast paths of decimalsAsIntegers work with any numerator and denominator
		if method, ok := e.Func.(*hir.Select); ok && !e.Effects && slices.Contains([]string{"Small", "Num", "Den", "Sign"}, method.Name) {
			return []hir.Expr{method.X}
		}
	}
	return nil
}

// acceptsRaw reports whether e is an operation on decimals whose result depends only on the values
// of its operands. Abs, Min and Max are not, because they return an operand as it is. Nor is Equals,
// which uses Go's ==.
func acceptsRaw(e *hir.Exact) bool {
	return !e.Real && e.Op.IsMethod() && !slices.Contains([]hir.ExactOp{hir.ExactAbs, hir.ExactMin, hir.ExactMax, hir.ExactEquals}, e.Op)
}

// withRawOperands returns a copy of e whose operands are raw if e accepts that, and otherwise e.
func withRawOperands(e hir.Expr) hir.Expr {
	operation, ok := e.(*hir.Exact)
	if !ok || !acceptsRaw(operation) {
		return e
	}
	copied := *operation
	copied.Args = nil
	for _, operand := range operation.Args {
		copied.Args = append(copied.Args, asRaw(operand))
	}
	return &copied
}

// asRaw returns the form of e that gives a raw decimal, or e if the runtime has no such form.
func asRaw(e hir.Expr) hir.Expr {
	operation, ok := e.(*hir.Exact)
	if !ok || operation.Real {
		return e
	}
	switch operation.Op {
	case hir.ExactRatio, hir.ExactAdd, hir.ExactSub, hir.ExactMul, hir.ExactDiv:
		raw := *operation
		raw.Raw = true
		return &raw
	}
	return e
}
