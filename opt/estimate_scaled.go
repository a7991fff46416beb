package opt

import (
	"math/big"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/hir/tuning"
)

const (
	exactInFloat64 = 53     // a float64 holds every integer of up to this many bits exactly
	floatScale     = 10_000 // must equal exact.Scale
)

// A scaled is a number in the form (factor * rest) / (den * divisor), where all four are integers.
// [estimateFloats] uses this form for results that must be right to the last bit. A float64 adds and
// multiplies integers below 2^53 without error, so the final division is the only rounding.
//
// For example, exact.Scaled turns a price of 19.99 into 199900, which is the price times 10,000. So
// `price * 1.19` has the factor 119, the rest exact.Scaled(price), the den 1,000,000 and no divisor.
// At run time the result is not sure if a float has over four places, or an integer reaches 2^53.
type scaled struct {
	factor, den   *big.Int // known while generating; den is positive
	rest, divisor hir.Expr // exact.Estimate values that are computed at run time, or nil for 1
}

func (x *scaled) numerator() hir.Expr { return times(x.rest, x.factor) }

// isUnusable reports whether x is nil, or its factor or den is too large for a float64 to hold
// exactly.
func (x *scaled) isUnusable() bool {
	return x == nil || max(x.factor.BitLen(), x.den.BitLen()) > exactInFloat64
}

func scaledBy(r *big.Rat, rest, divisor hir.Expr) *scaled {
	return &scaled{r.Num(), r.Denom(), rest, divisor}
}

func (x *scaled) constant() *big.Rat { return new(big.Rat).SetFrac(x.factor, x.den) }

func (x *scaled) mul(y *scaled) *scaled {
	return scaledBy(new(big.Rat).Mul(x.constant(), y.constant()), product(x.rest, y.rest), product(x.divisor, y.divisor))
}

// scaled translates the decimal or Real e into the form of a [scaled]. It returns nil if e has an
// operation that this form cannot express.
func (f *formula) scaled(e hir.Expr) *scaled {
	if c, ok := e.(*hir.DecimalConst); ok && c.IsShort() {
		return scaledBy(c.Value, nil, nil)
	}
	operation := f.expand(e)
	if operation == nil {
		return nil
	}
	op, operands := operation.Op, operation.Args
	switch op {
	case hir.ExactFromFloat64:
		f.readsFloat = true
		return scaledBy(big.NewRat(1, floatScale), hir.CallTo(hir.ExactPackage, "Scaled", operands[0]), nil)
	case hir.ExactInt:
		return scaledBy(big.NewRat(1, 1), nearInteger(operands[0]), nil)
	}
	x := f.scaled(operands[0])
	switch {
	case x.isUnusable():
		return nil
	case op == hir.ExactFromDecimal:
		return x
	case op == hir.ExactNeg:
		return x.mul(scaledBy(big.NewRat(-1, 1), nil, nil))
	case op == hir.ExactPow:
		return f.scaledPower(x, wholeExponent(operands[1]))
	case op == hir.ExactAbs && x.divisor == nil:
		return scaledBy(new(big.Rat).SetFrac(big.NewInt(1), x.den), hir.CallMethod(x.numerator(), "Abs"), nil)
	case op == hir.ExactAbs:
		return nil
	}
	y := f.scaled(operands[1])
	switch {
	case y.isUnusable():
		return nil
	case op == hir.ExactMul:
		return x.mul(y)
	// y.divisor would move to the numerator, where its being 0 would go unnoticed
	case op == hir.ExactDiv && y.divisor == nil && y.factor.Sign() != 0:
		return x.mul(scaledBy(new(big.Rat).Inv(y.constant()), nil, y.rest))
	case op == hir.ExactDiv, op != hir.ExactAdd && op != hir.ExactSub && (x.divisor != nil || y.divisor != nil):
		return nil
	}
	ratio := new(big.Rat).SetFrac(y.den, x.den)
	left := times(product(x.rest, y.divisor), new(big.Int).Mul(x.factor, ratio.Num()))
	right := times(product(y.rest, x.divisor), new(big.Int).Mul(y.factor, ratio.Denom()))
	return &scaled{big.NewInt(1), new(big.Int).Mul(x.den, ratio.Num()), hir.CallMethod(left, op.String(), right), product(x.divisor, y.divisor)}
}

func (f *formula) scaledPower(x *scaled, exponent hir.Expr) *scaled {
	n, ok := hir.IntValue(exponent)
	if !ok || n < 1 || n > tuning.ScaledPower || f.operations*int(n) > maxEstimatedOperations {
		return nil
	}
	f.operations *= int(n) // the output repeats the expression for x n times
	power := x
	for range n - 1 {
		power = power.mul(x)
	}
	return power
}

// product returns the product of two exact.Estimate expressions, either of which may be nil for 1.
func product(x, y hir.Expr) hir.Expr {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return hir.CallMethod(x, "Mul", y)
}

// times returns the exact.Estimate expression x multiplied by a constant. x may be nil for 1.
func times(x hir.Expr, factor *big.Int) hir.Expr {
	if x != nil && factor.IsInt64() && factor.Int64() == 1 {
		return x
	}
	return product(x, near(floatConstant(new(big.Rat).SetInt(factor))))
}
