package opt

import (
	"go/constant"
	"math"
	"math/big"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// estimateFloats gives arithmetic on floats a fast path in float64.
//
// In a rule, a float stands for the decimal that it prints as, and arithmetic on it is exact, so
// 0.1 + 0.2 == 0.3 holds. The exact result is a Real ([ir.Real]), which is slow to compute. But a
// Real usually ends up rounded or compared, and then an approximation nearly always gives the same
// answer. So this pass first computes an exact.Estimate, a float64 with a bound on its error, and
// runs the exact code only if the answer could differ within that bound. Computational geometry
// calls this a floating-point filter.
//
// For example, lowering turns round(price * rate) into two operations, each with its guard:
//
//	product, err := exact.Float(price).Mul(exact.Float(rate))
//	if err != nil { return … }
//	rounded, err := product.Round()
//	if err != nil { return … }
//
// The pass moves them into a branch:
//
//	rounded, sure := exact.Near(price).Mul(exact.Near(rate)).Round()
//	if !sure {
//		// the two operations and their guards, which assign to rounded
//	}
//
// With price 19.99 and rate 1.19, the estimate is 23.7881 ± 1e-12. All of that interval rounds to
// 24, so sure is true. With price 1.005 and rate 100, the estimate is 100.49999999999999 ± 6e-12.
// That interval contains 100.5, so the exact code runs, and gives 101 where float64 would give 100.
// An estimate is never sure where the exact code would fail, as in a division by zero.
//
// A result of type float64, or a term of a sum, must be right to its last bit, which no error bound
// can show. For those the pass computes in scaled integers instead: see [scaled].
func estimateFloats(fn *hir.Func) {
	var reads map[*hir.Var]int
	hir.WalkStmts(fn.Body, func(s hir.Stmt) {
		if _, operation := realOperation(s); operation != nil && reads == nil {
			reads = hir.CountReads(fn.Body)
		}
	})
	if reads == nil {
		return
	}
	hir.RewriteBlocks(&fn.Body, func(body []hir.Stmt) []hir.Stmt {
		var rewritten []hir.Stmt
		for i := 0; i < len(body); i++ {
			define, operation := realOperation(body[i])
			if operation == nil {
				rewritten = append(rewritten, body[i])
				continue
			}
			f := formulaBefore(rewritten, reads)
			estimate := f.result(operation, isAssignedAt(body, i+2, operation.Args[0], define.Vars[0]))
			if estimate == nil {
				rewritten = append(rewritten, define)
				continue
			}

			rest, steps := f.takeFrom(rewritten)
			last, consumed := generalPath(body[i:])
			i += consumed - 1
			sure := &hir.Var{Name: "sure", Type: ir.Bool, Role: hir.Status}
			fast := defineEstimated(define.Vars[0], sure, operation, estimate)
			fast = append(fast, &hir.If{Cond: hir.Not(sure), Then: explained("General path: exact arithmetic.", append(steps, last...)...)})
			rewritten = append(rest, explained("Fast path: in float64, which reports whether it is sure to give the exact result.", fast...)...)
		}
		return rewritten
	})
}

// defineEstimated returns the statements that define result and sure from estimate, the fast form of
// operation. For a rounding to some places, estimate gives a whole number of units, such as cents.
func defineEstimated(result, sure *hir.Var, operation *hir.Exact, estimate hir.Expr) []hir.Stmt {
	if _, toPlaces := estimatedRoundings[operation.Op]; !toPlaces {
		return []hir.Stmt{&hir.Define{Vars: []*hir.Var{result, sure}, Value: estimate}}
	}
	units, scale := &hir.Var{Name: "units", Type: ir.Int64}, hir.Int(scaleFor(operation.Args[1]).Int64())
	return []hir.Stmt{
		&hir.Define{Vars: []*hir.Var{units, sure}, Value: estimate},
		&hir.Define{Vars: []*hir.Var{result}, Value: &hir.Exact{Op: hir.ExactRatio, Args: []hir.Expr{units, scale}}},
	}
}

// maxEstimatedOperations is the most operations that one estimate may cover. The error bound of
// exact.Estimate is only valid up to this number, so raising it could give wrong results.
const maxEstimatedOperations = 16

// isAssignedAt reports whether body[at] exists and is the statement `target = value`.
func isAssignedAt(body []hir.Stmt, at int, target, value hir.Expr) bool {
	if at >= len(body) {
		return false
	}
	assign, ok := body[at].(*hir.Assign)
	return ok && assign.Targets[0] == target && assign.Value == value
}

// realOperation returns s and its value if s defines variables by an operation on a Real.
// Otherwise it returns two nils.
func realOperation(s hir.Stmt) (*hir.Define, *hir.Exact) {
	if define, ok := s.(*hir.Define); ok {
		if operation, ok := define.Value.(*hir.Exact); ok && operation.Real {
			return define, operation
		}
	}
	return nil, nil
}

// A formula reassembles one expression over Reals, which lowering has spread over several
// statements because each operation can fail, and translates the expression into an estimate.
type formula struct {
	steps      map[*hir.Var]step // by the variable that each defines
	used       []int             // the positions of the steps that the estimate covers so far
	operations int               // the number of operations in the estimate so far
	readsFloat bool              // the estimate has a float as an input, in scaled form
}

// A step is an operation on Reals that has a statement of its own, followed by a guard.
type step struct {
	at    int // the position of the statement in its block
	value *hir.Exact
}

// formulaBefore collects the steps near the end of body that may be postponed until after body.
// A step qualifies if its result is read only once, and if nothing after it returns or calls Go,
// apart from the guards of other steps.
func formulaBefore(body []hir.Stmt, reads map[*hir.Var]int) *formula {
	const statementsPerStep = 4 // generous: the operation, its guard, and those for its operands
	f := &formula{steps: map[*hir.Var]step{}}
	for at := len(body) - 1; at >= max(0, len(body)-statementsPerStep*maxEstimatedOperations); at-- {
		if hir.AwaitsGuard(body[:at]) {
			define, operation := realOperation(body[at-1])
			if operation != nil && operation.Op.IsArithmetic() && reads[define.Vars[0]] == 1 {
				at--
				f.steps[define.Vars[0]] = step{at, operation}
				continue
			}
		}
		if !onlyComputes(body[at]) {
			break
		}
	}
	return f
}

// onlyComputes reports whether s does nothing but compute values: it has no return, break or loop,
// and calls no Go code of the user's.
func onlyComputes(s hir.Stmt) bool {
	computes := true
	hir.WalkStmts([]hir.Stmt{s}, func(s hir.Stmt) {
		switch s := s.(type) {
		case *hir.Define, *hir.Assign, *hir.If:
			hir.Reads(s, func(e *hir.Expr) { computes = computes && !hir.HasEffects(*e) })
		case *hir.Comment:
			computes = computes && s.Remark // any other comment starts a new rule
		default:
			computes = false
		}
	})
	return computes
}

// takeFrom splits body in two. steps holds the exact operations that the float64 estimate stands in
// for, at the positions f.used, each with the error check after it. rest holds the other
// statements.
func (f *formula) takeFrom(body []hir.Stmt) (rest, steps []hir.Stmt) {
	first := slices.Min(append(f.used, len(body)))
	rest = body[:first]
	for i, s := range body[first:] {
		if slices.Contains(f.used, first+i) || slices.Contains(f.used, first+i-1) {
			steps = append(steps, s)
		} else {
			rest = append(rest, s)
		}
	}
	return rest, steps
}

// estimatedRoundings gives, for each rounding to some places, the method of exact.Estimate that
// rounds to an integer in the same direction. An estimate near a half is never sure, so the two ways
// to round a half share a method.
var estimatedRoundings = map[hir.ExactOp]string{
	hir.ExactRoundTo: "Round", hir.ExactRoundEvenTo: "Round", hir.ExactFloorTo: "Floor", hir.ExactCeilTo: "Ceil",
}

// result returns a call that gives the result of last and whether that result is sure, or nil if
// last cannot be estimated. last is the final operation of the formula: a rounding, a comparison
// or, if addsToTotal is set, the addition of a term to a running sum.
func (f *formula) result(last *hir.Exact, addsToTotal bool) hir.Expr {
	var estimate hir.Expr
	switch last.Op {
	case hir.ExactRound, hir.ExactFloor, hir.ExactCeil, hir.ExactCompare:
		estimate = f.apply(last)
	case hir.ExactRoundTo, hir.ExactRoundEvenTo, hir.ExactFloorTo, hir.ExactCeilTo:
		if scale := scaleFor(last.Args[1]); scale != nil {
			estimate = hir.CallMethod(times(f.estimate(last.Args[0], true), scale), estimatedRoundings[last.Op])
		}
	case hir.ExactAdd:
		if x := f.scaled(last.Args[1]); addsToTotal && x != nil && x.divisor == nil && x.den.IsInt64() && f.readsFloat {
			estimate = hir.CallMethod(last.Args[0], "AddOver", x.numerator(), hir.Int(x.den.Int64()))
		}
	case hir.ExactFloat64:
		switch x := f.scaled(last.Args[0]); {
		case x.isUnusable():
		case x.divisor == nil:
			estimate = hir.CallMethod(x.numerator(), "Over", floatConstant(new(big.Rat).SetInt(x.den)))
		default:
			estimate = hir.CallMethod(x.numerator(), "Quotient", times(x.divisor, x.den))
		}
	}
	// Failures must keep their order, so no step may be postponed past a step that stays in place.
	first := slices.Min(append(f.used, math.MaxInt))
	for _, s := range f.steps {
		if s.at > first && !slices.Contains(f.used, s.at) {
			return nil
		}
	}
	return estimate
}

// expand returns the operation that computes e, if the estimate can do the same operation, and
// counts it as covered. e may be the variable of a step. A nil result means that e must be computed
// exactly, and be an input of the estimate.
func (f *formula) expand(e hir.Expr) *hir.Exact {
	v, _ := e.(*hir.Var)
	s, isStep := f.steps[v]
	if isStep {
		e = s.value
	}
	operation, ok := e.(*hir.Exact)
	switch {
	case !ok:
		return nil
	case operation.Op == hir.ExactFromDecimal, operation.Op == hir.ExactFromFloat64, operation.Op == hir.ExactInt:
		return operation
	case !operation.Op.IsArithmetic():
		return nil
	}
	f.operations++
	if f.operations > maxEstimatedOperations || operation.Op == hir.ExactPow && wholeExponent(operation.Args[1]) == nil {
		return nil
	}
	if isStep {
		f.used = append(f.used, s.at)
	}
	return operation
}

// apply calls, on the estimates of the operands, the method of exact.Estimate that is named like the operation.
func (f *formula) apply(operation *hir.Exact) hir.Expr {
	estimates := make([]hir.Expr, len(operation.Args))
	for i, operand := range operation.Args {
		estimates[i] = f.estimate(operand, operation.Real)
	}
	return hir.CallMethod(estimates[0], operation.Op.String(), estimates[1:]...)
}

// estimate returns an expression for the exact.Estimate of e. e is a Real if isReal is set, and
// otherwise a decimal.
func (f *formula) estimate(e hir.Expr, isReal bool) hir.Expr {
	if c, ok := e.(*hir.DecimalConst); ok && c.IsShort() {
		return near(&hir.Const{Value: constant.Make(c.Value), Type: ir.Float64, Literal: c.Literal})
	}
	switch operation := f.expand(e); {
	case operation == nil:
		return estimateOfInput(e, isReal)
	case operation.Op == hir.ExactFromDecimal:
		return f.estimate(operation.Args[0], false)
	case operation.Op == hir.ExactFromFloat64:
		return near(operation.Args[0])
	case operation.Op == hir.ExactInt:
		return nearInteger(operation.Args[0])
	case operation.Op == hir.ExactPow:
		return hir.CallMethod(f.estimate(operation.Args[0], true), "Pow", wholeExponent(operation.Args[1]))
	default:
		return f.apply(operation)
	}
}

// estimateOfInput returns an expression that computes e exactly, and then takes its estimate.
func estimateOfInput(e hir.Expr, isReal bool) hir.Expr {
	if conversion, ok := e.(*hir.Exact); ok && conversion.Op == hir.ExactFromLoose {
		e = conversion.Args[0] // a loose.Numeric gives its estimate without becoming a Real
	} else if !isReal {
		e = &hir.Exact{Op: hir.ExactFromDecimal, Args: []hir.Expr{e}}
	}
	return hir.CallMethod(e, "Estimate")
}

// wholeExponent returns the int64 expression that was converted to the Real e, or nil if e is not
// such a conversion.
func wholeExponent(e hir.Expr) hir.Expr {
	switch e := e.(type) {
	case *hir.DecimalConst:
		if e.IsShort() && e.Value.IsInt() {
			return hir.Int(e.Value.Num().Int64())
		}
	case *hir.Exact:
		switch e.Op {
		case hir.ExactFromDecimal:
			return wholeExponent(e.Args[0])
		case hir.ExactInt:
			return e.Args[0]
		}
	}
	return nil
}

// near returns the estimate of the float64 x.
func near(x hir.Expr) hir.Expr { return hir.CallTo(hir.ExactPackage, "Near", x) }

// nearInteger returns the estimate of the int64 x.
func nearInteger(x hir.Expr) hir.Expr {
	if widened, ok := x.(*hir.Convert); ok && isPlainVariable(widened.X) {
		x = widened.X // float64(n) reads better than float64(int64(n))
	}
	return near(&hir.Convert{Type: ir.Float64, X: x})
}

// isPlainVariable reports whether e is a local variable or a field.
func isPlainVariable(e hir.Expr) bool {
	switch e.(type) {
	case *hir.Var, *hir.Select:
		return true
	}
	return false
}

// floatConstant returns r as a constant of type float64.
func floatConstant(r *big.Rat) hir.Expr {
	c := &hir.Const{Value: constant.Make(r), Type: ir.Float64}
	if r.IsInt() && r.Num().BitLen() <= exactInFloat64 {
		c.Literal = r.RatString() // 1000000 rather than 1e+06
	}
	return c
}
