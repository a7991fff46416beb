package opt

import (
	"go/token"
	"math/big"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/tuning"
	"github.com/rulegen/rulegen/ir"
)

// decimalsAsIntegers gives arithmetic on decimals a fast path in int64. It derives formulas for the
// numerator and the denominator of the result while generating:
//
//	round(cents * 1.15)   becomes   RoundDiv(cents*23, 20)
//	a / b > 0.3           becomes   a*10 - b*3 > 0
//
// It then finds the widest range of inputs for which no step of those formulas can overflow, and
// emits a test for that range. Inputs outside the range, and negative divisors, take the general
// code.
func decimalsAsIntegers(fn *hir.Func) {
	hir.RewriteBlocks(&fn.Body, func(body []hir.Stmt) []hir.Stmt {
		var rewritten []hir.Stmt
		for i := 0; i < len(body); i++ {
			define, ok := body[i].(*hir.Define)
			if !ok {
				rewritten = append(rewritten, body[i])
				continue
			}
			fast, applies := integerForm(define.Value)
			if fast == nil {
				rewritten = append(rewritten, define)
				continue
			}

			result := define.Vars[0]
			general, consumed := generalPath(body[i:])
			i += consumed - 1
			if hir.IsBool(applies, true) {
				rewritten = append(rewritten, explained("Fast path: in int64, which no value of these types can overflow."+quoteConstants(define.Value),
					&hir.Define{Vars: []*hir.Var{result}, Value: fast})...)
			} else {
				rewritten = append(rewritten, &hir.Define{Vars: []*hir.Var{result}}, &hir.If{
					Cond: applies,
					Then: explained("Fast path: the same result in int64, which these inputs cannot overflow.", hir.Set(result, fast)),
					Else: explained("General path: exact arithmetic.", general...),
				})
			}
		}
		return rewritten
	})
}

// quoteConstants returns a sentence that gives the fraction for each constant of e that has places,
// or "" if there is none. It tells a reader where the 23 comes from once cents * 1.15 is cents*23 / 20.
func quoteConstants(e hir.Expr) string {
	var equations []string
	hir.Walk(e, func(e hir.Expr) {
		if c, ok := e.(*hir.DecimalConst); ok && c.Literal != "" && !c.Value.IsInt() {
			equations = append(equations, c.Literal+" is "+c.Value.String())
		}
	})
	if equations == nil {
		return ""
	}
	return " " + strings.Join(equations, ", ") + "."
}

// integerForm returns an expression that computes the decimal operation e in int64, and the
// condition on the inputs under which that expression is right. It returns nils if e has no such
// form.
func integerForm(e hir.Expr) (value, applies hir.Expr) {
	root, ok := e.(*hir.Exact)
	if !ok || root.Real || !root.Op.IsMethod() || countOperations(root) > tuning.IntegerOperations {
		return nil, nil
	}
	for width := 62; width >= tuning.IntegerInputBits; width-- {
		plan := &integerPlan{width: width}
		value := plan.root(root)
		if plan.unsupported {
			break
		}
		if !plan.overflows {
			return value, hir.And(append(plan.small, plan.positive...)...)
		}
	}
	return nil, nil
}

func countOperations(e hir.Expr) int {
	count := 0
	hir.Walk(e, func(e hir.Expr) {
		if exact, ok := e.(*hir.Exact); ok && exact.Op.IsMethod() {
			count++
		}
	})
	return count
}

// integerPlan is one attempt to translate an expression into int64 arithmetic, assuming that each
// input lies in [-2^width, 2^width). If the attempt overflows, the caller tries a smaller width.
type integerPlan struct {
	width           int
	small, positive []hir.Expr // tests that inputs are in range, and then that divisors are positive
	overflows       bool
	unsupported     bool
}

// term is the integer factor * rest. factor is known while generating. rest is an int64 expression
// whose magnitude is at most bound, or nil for 1.
type term struct {
	factor *big.Int
	rest   hir.Expr
	bound  *big.Int
}

// ratio is num/den, where den is positive.
type ratio struct{ num, den term }

func constantTerm(n *big.Int) term { return term{factor: n, bound: big.NewInt(1)} }

var unitTerm = constantTerm(big.NewInt(1))

// size returns the greatest magnitude that t can have at run time.
func (t term) size() *big.Int { return new(big.Int).Mul(new(big.Int).Abs(t.factor), t.bound) }

func (t term) scaled(factor *big.Int) term { return term{factor, t.rest, t.bound} }

func (t term) negated() term { return t.scaled(new(big.Int).Neg(t.factor)) }

// within marks the attempt as overflowing unless size is below 2^bits.
func (p *integerPlan) within(size *big.Int, bits int) {
	p.overflows = p.overflows || size.BitLen() > bits
}

func (p *integerPlan) expr(t term) hir.Expr {
	p.within(t.size(), 63)
	p.within(t.bound, 63)
	switch factor := t.factor.Int64(); {
	case t.rest == nil || factor == 0:
		return hir.Int(factor)
	case factor == 1:
		return t.rest
	default:
		return hir.Op(t.rest, token.MUL, hir.Int(factor))
	}
}

func (p *integerPlan) product(a, b term) term {
	t := term{new(big.Int).Mul(a.factor, b.factor), a.rest, new(big.Int).Mul(a.bound, b.bound)}
	if a.rest == nil {
		t.rest = b.rest
	} else if b.rest != nil {
		t.rest = hir.Op(a.rest, token.MUL, b.rest)
	}
	return t
}

func (p *integerPlan) sum(a, b term) term {
	op := token.ADD
	switch {
	case a.factor.Sign() == 0:
		return b
	case b.factor.Sign() == 0:
		return a
	case a.rest == nil && b.rest == nil:
		return constantTerm(new(big.Int).Add(a.factor, b.factor))
	case b.factor.Sign() < 0:
		op, b = token.SUB, b.negated()
	}
	return term{big.NewInt(1), hir.Op(p.expr(a), op, p.expr(b)), new(big.Int).Add(a.size(), b.size())}
}

// cancelled divides the factors of a and b by their greatest common divisor. It returns the two
// reduced terms and the divisor.
func cancelled(a, b term) (term, term, term) {
	common := new(big.Int).GCD(nil, nil, a.factor, b.factor)
	return a.scaled(new(big.Int).Quo(a.factor, common)), b.scaled(new(big.Int).Quo(b.factor, common)), constantTerm(common)
}

func (p *integerPlan) times(x, y ratio) ratio {
	num, den, _ := cancelled(p.product(x.num, y.num), p.product(x.den, y.den))
	return ratio{num, den}
}

func (p *integerPlan) plus(x, y ratio) ratio {
	left, right, common := cancelled(x.den, y.den)
	return ratio{p.sum(p.product(x.num, right), p.product(y.num, left)), p.product(p.product(left, right), common)}
}

func (p *integerPlan) inverse(x ratio) ratio {
	if x.num.factor.Sign() == 0 {
		p.unsupported = true
		return x
	}
	if x.num.rest != nil {
		p.within(x.num.bound, 63)
		p.positive = append(p.positive, hir.Op(x.num.rest, token.GTR, hir.Int(0)))
	}
	if x.num.factor.Sign() < 0 {
		return ratio{x.den.negated(), x.num.negated()}
	}
	return ratio{x.den, x.num}
}

func input(x hir.Expr, width int) term {
	return term{big.NewInt(1), x, new(big.Int).Lsh(big.NewInt(1), uint(width))}
}

func (p *integerPlan) ratio(e hir.Expr) ratio {
	switch e := e.(type) {
	case *hir.Var, *hir.Select: // a decimal that is stored in a variable or a field
		p.small = append(p.small, hir.CallMethod(e, "Small", hir.Int(p.width)))
		return ratio{input(hir.CallMethod(e, "Num"), p.width), input(hir.CallMethod(e, "Den"), p.width)}
	case *hir.Exact:
		return p.operation(e)
	case *hir.DecimalConst:
		if e.IsShort() {
			return ratio{constantTerm(e.Value.Num()), constantTerm(e.Value.Denom())}
		}
	}
	p.unsupported = true
	return ratio{unitTerm, unitTerm}
}

func (p *integerPlan) operation(e *hir.Exact) ratio {
	operand := func(i int) ratio { return p.ratio(e.Args[i]) }
	switch e.Op {
	case hir.ExactInt:
		if e.Bits > p.width {
			p.small = append(p.small, hir.CallTo(hir.Runtime, "Small", e.Args[0], hir.Int(p.width)))
		}
		return ratio{input(e.Args[0], min(e.Bits, p.width)), unitTerm}
	case hir.ExactNeg:
		x := operand(0)
		return ratio{x.num.negated(), x.den}
	case hir.ExactAdd:
		return p.plus(operand(0), operand(1))
	case hir.ExactSub, hir.ExactCompare:
		x, y := operand(0), operand(1)
		return p.plus(x, ratio{y.num.negated(), y.den})
	case hir.ExactMul:
		return p.times(operand(0), operand(1))
	case hir.ExactDiv:
		return p.times(operand(0), p.inverse(operand(1)))
	case hir.ExactMin, hir.ExactMax:
		return p.extreme(e.Op, operand(0), operand(1))
	}
	p.unsupported = true
	return ratio{unitTerm, unitTerm}
}

// extreme translates min or max. It brings x and y to a common denominator, and picks between their
// numerators.
func (p *integerPlan) extreme(op hir.ExactOp, x, y ratio) ratio {
	left, right, common := cancelled(x.den, y.den)
	a, b := p.product(x.num, right), p.product(y.num, left)
	name := "max"
	if op == hir.ExactMin {
		name = "min"
	}
	choice := hir.CallTo(hir.Universe, name, p.expr(a), p.expr(b))
	// min or max of constants would have the type int, not int64
	p.unsupported = p.unsupported || !hir.Contains(choice, isVariable)
	bound := slices.MaxFunc([]*big.Int{a.size(), b.size()}, (*big.Int).Cmp)
	return ratio{term{big.NewInt(1), choice, bound}, p.product(p.product(left, right), common)}
}

func isVariable(e hir.Expr) bool {
	name, named := e.(*hir.Name)
	_, local := e.(*hir.Var)
	return local || named && name.IsVariable()
}

// roundedDivisions names, for each rounding, the runtime's function that divides two int64 values
// and rounds in the same direction.
var roundedDivisions = map[hir.ExactOp]string{
	hir.ExactRound: "RoundDiv", hir.ExactFloor: "FloorDiv", hir.ExactCeil: "CeilDiv",
	hir.ExactRoundTo: "RoundDiv", hir.ExactFloorTo: "FloorDiv", hir.ExactCeilTo: "CeilDiv",
}

// root translates e, the outermost operation of an expression, and returns its result in the type
// that e has.
func (p *integerPlan) root(e *hir.Exact) hir.Expr {
	switch e.Op {
	case hir.ExactCompare:
		return p.expr(p.operation(e).num)
	case hir.ExactRound, hir.ExactFloor, hir.ExactCeil:
		x := p.ratio(e.Args[0])
		p.within(new(big.Int).Add(x.num.size(), x.den.size()), 63)
		return hir.CallTo(hir.Runtime, roundedDivisions[e.Op], p.expr(x.num), p.expr(x.den))
	case hir.ExactRoundTo, hir.ExactFloorTo, hir.ExactCeilTo:
		scale := scaleFor(e.Args[1])
		if scale == nil {
			break
		}
		x := p.times(p.ratio(e.Args[0]), ratio{constantTerm(scale), unitTerm})
		p.within(new(big.Int).Add(x.num.size(), x.den.size()), 63)
		steps := hir.CallTo(hir.Runtime, roundedDivisions[e.Op], p.expr(x.num), p.expr(x.den))
		return &hir.Exact{Op: hir.ExactRatio, Args: []hir.Expr{steps, hir.Int(scale.Int64())}}
	case hir.ExactTrunc:
		x := p.ratio(e.Args[0])
		quotient := hir.Op(p.expr(x.num), token.QUO, p.expr(x.den))
		p.unsupported = p.unsupported || !hir.Contains(quotient, isVariable)
		return quotient
	case hir.ExactFloat64:
		// Integers below 2^53 convert to float64 exactly, so the division is the only rounding.
		x := p.ratio(e.Args[0])
		p.within(x.num.size(), 53)
		p.within(x.den.size(), 53)
		return hir.Op(&hir.Convert{Type: ir.Float64, X: p.expr(x.num)}, token.QUO, &hir.Convert{Type: ir.Float64, X: p.expr(x.den)})
	}
	x := p.operation(e)
	return &hir.Exact{Op: hir.ExactRatio, Args: []hir.Expr{p.expr(x.num), p.expr(x.den)}}
}

// scaleFor returns 10 to the power of places if places is a constant from 0 to 9, and otherwise
// nil.
func scaleFor(places hir.Expr) *big.Int {
	if n, ok := hir.IntValue(places); ok && 0 <= n && n <= 9 {
		return new(big.Int).Exp(big.NewInt(10), big.NewInt(n), nil)
	}
	return nil
}
