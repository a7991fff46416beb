package opt

import (
	"go/constant"
	"math/big"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// estimateFloats puts arithmetic in float64 before the exact arithmetic on floats, which then
// runs only where that is not sure: `round(price * rate)` is near a half, the sides of a comparison
// are nearly equal, or a float result or a term of a sum comes from more than four places.
func estimateFloats(fn *hir.Func) {
	var reads map[*hir.Var]int
	hir.WalkStmts(fn.Body, func(s hir.Stmt) {
		if _, _, _, ok := realMethod(s); ok && reads == nil {
			reads = hir.CountReads(fn.Body)
		}
	})
	if reads == nil {
		return
	}
	hir.RewriteBlocks(&fn.Body, func(body []hir.Stmt) []hir.Stmt {
		var rewritten []hir.Stmt
		for i := 0; i < len(body); i++ {
			define, method, operands, ok := realMethod(body[i])
			if !ok || len(define.Vars) == 2 && !isGuardAt(body, i+1) {
				rewritten = append(rewritten, body[i])
				continue
			}
			f := formulaBefore(rewritten, reads)
			estimate := f.result(method, operands, isAssignedAt(body, i+2, operands[0], define.Vars[0]))
			if estimate == nil {
				rewritten = append(rewritten, define)
				continue
			}

			result, sure := define.Vars[0], &hir.Var{Name: "sure", Type: ir.Bool, Role: hir.Status}
			var general []hir.Stmt
			rewritten, general = f.takeFrom(rewritten)
			if len(define.Vars) == 2 { // the next statement checks the second
				i++
				checked := &hir.Var{Name: "general", Type: result.Type}
				general = append(general, &hir.Define{Vars: []*hir.Var{checked, define.Vars[1]}, Value: define.Value}, body[i], hir.Set(result, checked))
			} else {
				general = append(general, hir.Set(result, define.Value))
			}
			rewritten = append(rewritten,
				&hir.Define{Vars: []*hir.Var{result, sure}, Value: estimate},
				&hir.If{Cond: hir.Not(sure), Then: general})
		}
		return rewritten
	})
}

// isGuardAt reports whether body has a check at that place which leaves, so that it can move into a branch.
func isGuardAt(body []hir.Stmt, at int) bool {
	if at == len(body) {
		return false
	}
	guard, ok := body[at].(*hir.If)
	return ok && guard.Guard && hir.Leaves(guard.Then)
}

// isAssignedAt reports whether body has `target = value` at that place.
func isAssignedAt(body []hir.Stmt, at int, target, value hir.Expr) bool {
	if at >= len(body) {
		return false
	}
	assign, ok := body[at].(*hir.Assign)
	return ok && assign.Targets[0] == target && assign.Value == value
}

// realMethod takes apart a statement that defines the results of a method of exact.Real.
func realMethod(s hir.Stmt) (define *hir.Define, method string, operands []hir.Expr, ok bool) {
	define, ok = s.(*hir.Define)
	if ok {
		method, operands = callParts(define.Value)
	}
	return define, method, operands, len(operands) > 0 && isReal(operands[0])
}

// callParts gives the name of a method with its receiver and arguments, or the name of a function
// of package exact, after "exact.", with its arguments.
func callParts(e hir.Expr) (name string, operands []hir.Expr) {
	switch e := e.(type) {
	case *hir.Exact:
		return string(e.Op), e.Args
	case *hir.Call:
		if method, ok := e.Func.(*hir.Select); ok && !e.Effects {
			return method.Name, append([]hir.Expr{method.X}, e.Args...)
		}
		if function, ok := e.Func.(*hir.Name); ok && function.Path == hir.ExactPackage {
			return "exact." + function.Name, e.Args
		}
	}
	return "", nil
}

func isReal(e hir.Expr) bool {
	if v, ok := e.(*hir.Var); ok {
		return v.Type == ir.Real
	}
	switch name, operands := callParts(e); name {
	case "exact.Float", "exact.Float32", "Real", "Exact":
		return true
	case "Neg", "Abs", "Min", "Max":
		return isReal(operands[0])
	}
	return false
}

// A formula is exact arithmetic that is spread over statements: each step, and then its check.
type formula struct {
	steps      map[*hir.Var]step
	used       []int // the places of the steps that the estimate stands for
	operations int
}

type step struct {
	at    int
	value hir.Expr
}

// formulaBefore finds the steps at the end of body that can wait until after it.
func formulaBefore(body []hir.Stmt, reads map[*hir.Var]int) *formula {
	f := &formula{steps: map[*hir.Var]step{}}
	for at := len(body) - 1; at >= max(0, len(body)-4*maxExactOps); at-- {
		if at > 0 {
			define, _, _, ok := realMethod(body[at-1])
			if ok && len(define.Vars) == 2 && define.Vars[0].Type == ir.Real && reads[define.Vars[0]] == 1 && isGuardAt(body, at) {
				at--
				f.steps[define.Vars[0]] = step{at, define.Value}
				continue
			}
		}
		if !goesUnnoticed(body[at]) {
			break
		}
	}
	return f
}

// goesUnnoticed reports whether s, a part of an expression, neither leaves nor calls Go.
func goesUnnoticed(s hir.Stmt) bool {
	unnoticed := true
	hir.WalkStmts([]hir.Stmt{s}, func(s hir.Stmt) {
		switch s.(type) {
		case *hir.Define, *hir.Assign, *hir.If:
			hir.Reads(s, func(e *hir.Expr) { unnoticed = unnoticed && !hir.HasEffects(*e) })
		default:
			unnoticed = false
		}
	})
	return unnoticed
}

// takeFrom parts the steps that the estimate stands for from the rest of body.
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

// result gives the estimate of a method that uses a Real up or adds to a total, or nil.
func (f *formula) result(method string, operands []hir.Expr, toTotal bool) hir.Expr {
	var estimate hir.Expr
	switch method {
	case "Round", "Floor", "Ceil", "Compare":
		estimate = f.apply(method, operands)
	case "RoundTo", "RoundEvenTo", "FloorTo", "CeilTo":
		if scale := scaleFor(operands[1]); scale != nil { // a half is never sure, so which way it goes is no matter
			estimate = hir.CallMethod(times(f.estimate(operands[0], true), scale), strings.Replace(method, "Even", "", 1), hir.Int(scale.Int64()))
		}
	case "Add":
		if x := f.scaled(operands[1]); toTotal && x != nil && x.divisor == nil && x.den.IsInt64() && hir.Contains(x.numerator(), isScaledFloat) {
			estimate = hir.CallMethod(operands[0], "AddOver", x.numerator(), hir.Int(x.den.Int64()))
		}
	case "Float64":
		switch x := f.scaled(operands[0]); {
		case x.isTooLong():
		case x.divisor == nil:
			estimate = hir.CallMethod(x.numerator(), "Over", floatConstant(new(big.Rat).SetInt(x.den)))
		default:
			estimate = hir.CallMethod(x.numerator(), "Quotient", times(x.divisor, x.den))
		}
	}
	// A step that stays would overtake the failure of an earlier one that waits.
	first := slices.Min(append(f.used, 1<<30))
	for _, s := range f.steps {
		if s.at > first && !slices.Contains(f.used, s.at) {
			return nil
		}
	}
	return estimate
}

// parts is callParts, for the step that e names if there is one. Its name is "" for what no
// estimate has a method for.
func (f *formula) parts(e hir.Expr) (name string, operands []hir.Expr) {
	v, _ := e.(*hir.Var)
	s, isStep := f.steps[v]
	if isStep {
		e = s.value
	}
	name, operands = callParts(e)
	switch name {
	case "Real", "exact.Float", string(hir.ExactInt), string(hir.ExactRatio):
		return name, operands
	case "Add", "Sub", "Mul", "Div", "Neg", "Abs", "Min", "Max", "Pow":
		f.operations++
		if f.operations > maxExactOps || name == "Pow" && wholeExponent(operands[1]) == nil {
			break
		}
		if isStep {
			f.used = append(f.used, s.at)
		}
		return name, operands
	}
	return "", nil
}

func (f *formula) apply(method string, operands []hir.Expr) hir.Expr {
	estimates := make([]hir.Expr, len(operands))
	for i, operand := range operands {
		estimates[i] = f.estimate(operand, true)
	}
	return hir.CallMethod(estimates[0], method, estimates[1:]...)
}

// estimate gives the exact.Estimate of e, which is a Real or else a fraction.
func (f *formula) estimate(e hir.Expr, real bool) hir.Expr {
	name, operands := f.parts(e)
	switch value := constantRatio(name, operands); {
	case value != nil:
		return near(floatConstant(value))
	case name == "Real":
		return f.estimate(operands[0], false)
	case name == "exact.Float":
		return near(operands[0])
	case name == string(hir.ExactInt):
		return near(&hir.Convert{Type: ir.Float64, X: operands[0]})
	case name == "" || name == string(hir.ExactRatio):
		if method, receiver := callParts(e); method == "Exact" { // of a loose number, which has a quicker estimate
			e = receiver[0]
		} else if !real {
			e = hir.CallMethod(e, "Real")
		}
		return hir.CallMethod(e, "Estimate")
	}
	x := f.estimate(operands[0], real)
	if len(operands) == 1 {
		return hir.CallMethod(x, name)
	} else if name == "Pow" {
		return hir.CallMethod(x, name, wholeExponent(operands[1]))
	}
	return hir.CallMethod(x, name, f.estimate(operands[1], real))
}

// wholeExponent gives the int64 that the Real e was made of, or nil.
func wholeExponent(e hir.Expr) hir.Expr {
	name, operands := callParts(e)
	switch value := constantRatio(name, operands); {
	case value != nil && value.IsInt():
		return hir.Int(value.Num().Int64())
	case name == "Real":
		return wholeExponent(operands[0])
	case name == string(hir.ExactInt):
		return operands[0]
	}
	return nil
}

// constantRatio gives the value of a fraction that is made of constants, or nil.
func constantRatio(name string, operands []hir.Expr) *big.Rat {
	if name != string(hir.ExactInt) && name != string(hir.ExactRatio) {
		return nil
	}
	terms := [2]int64{0, 1}
	for i, operand := range operands {
		n, ok := hir.IntValue(operand)
		if !ok {
			return nil
		}
		terms[i] = n
	}
	return big.NewRat(terms[0], terms[1])
}

func near(x hir.Expr) hir.Expr { return hir.CallTo(hir.ExactPackage, "Near", x) }

func floatConstant(r *big.Rat) hir.Expr { return &hir.Const{Value: constant.Make(r), Type: ir.Float64} }
