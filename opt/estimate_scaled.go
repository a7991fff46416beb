package opt

import (
	"math/big"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// This is the part of [estimateFloats] for results that must be right to the last bit. It computes
// a numerator and a denominator in integers, which a float64 holds without error while they are small.

const (
	exactInFloat64 = 53     // bits of an integer
	floatScale     = 10_000 // exact.Scale
	maxScaledPower = 3      // a higher power of a scaled float is hardly ever small enough
)

// A scaled is the number (factor * rest) / (den * divisor). rest and divisor are estimates of integers, or nil for 1.
type scaled struct {
	factor, den   *big.Int // den is positive
	rest, divisor hir.Expr
}

func (x *scaled) numerator() hir.Expr { return times(x.rest, x.factor) }

// isTooLong reports whether x is nil, or has constants that no float64 holds exactly.
func (x *scaled) isTooLong() bool {
	return x == nil || max(x.factor.BitLen(), x.den.BitLen()) > exactInFloat64
}

func scaledBy(r *big.Rat, rest, divisor hir.Expr) *scaled {
	return &scaled{r.Num(), r.Denom(), rest, divisor}
}

func (x *scaled) constant() *big.Rat { return new(big.Rat).SetFrac(x.factor, x.den) }

func (x *scaled) mul(y *scaled) *scaled {
	return scaledBy(new(big.Rat).Mul(x.constant(), y.constant()), product(x.rest, y.rest), product(x.divisor, y.divisor))
}

// scaled gives e in integers, or nil.
func (f *formula) scaled(e hir.Expr) *scaled {
	name, operands := f.parts(e)
	switch value := constantRatio(name, operands); {
	case value != nil:
		return scaledBy(value, nil, nil)
	case name == "exact.Float":
		return scaledBy(big.NewRat(1, floatScale), hir.CallTo(hir.ExactPackage, "Scaled", operands[0]), nil)
	case name == string(hir.ExactInt):
		return scaledBy(big.NewRat(1, 1), near(&hir.Convert{Type: ir.Float64, X: operands[0]}), nil)
	case name == "" || name == string(hir.ExactRatio):
		return nil
	}
	x := f.scaled(operands[0])
	switch {
	case x.isTooLong():
		return nil
	case name == "Real":
		return x
	case name == "Neg":
		return x.mul(scaledBy(big.NewRat(-1, 1), nil, nil))
	case name == "Pow":
		return f.scaledPower(x, wholeExponent(operands[1]))
	case name == "Abs" && x.divisor == nil:
		return scaledBy(new(big.Rat).SetFrac(big.NewInt(1), x.den), hir.CallMethod(x.numerator(), name), nil)
	case name == "Abs":
		return nil
	}
	y := f.scaled(operands[1])
	switch {
	case y.isTooLong():
		return nil
	case name == "Mul":
		return x.mul(y)
	case name == "Div" && y.divisor == nil && y.factor.Sign() != 0: // a divisor that moved up would hide its being 0
		return x.mul(scaledBy(new(big.Rat).Inv(y.constant()), nil, y.rest))
	case name == "Div", name != "Add" && name != "Sub" && (x.divisor != nil || y.divisor != nil):
		return nil
	}
	ratio := new(big.Rat).SetFrac(y.den, x.den)
	left := times(product(x.rest, y.divisor), new(big.Int).Mul(x.factor, ratio.Num()))
	right := times(product(y.rest, x.divisor), new(big.Int).Mul(y.factor, ratio.Denom()))
	return &scaled{big.NewInt(1), new(big.Int).Mul(x.den, ratio.Num()), hir.CallMethod(left, name, right), product(x.divisor, y.divisor)}
}

func (f *formula) scaledPower(x *scaled, exponent hir.Expr) *scaled {
	n, ok := hir.IntValue(exponent)
	if !ok || n < 1 || n > maxScaledPower || f.operations*int(n) > maxExactOps {
		return nil
	}
	f.operations *= int(n) // x is written so many times
	power := x
	for range n - 1 {
		power = power.mul(x)
	}
	return power
}

func isScaledFloat(e hir.Expr) bool {
	name, _ := callParts(e)
	return name == "exact.Scaled"
}

// product multiplies estimates, of which either may be nil for 1.
func product(x, y hir.Expr) hir.Expr {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return hir.CallMethod(x, "Mul", y)
}

func times(x hir.Expr, factor *big.Int) hir.Expr {
	if x != nil && factor.IsInt64() && factor.Int64() == 1 {
		return x
	}
	return product(x, near(floatConstant(new(big.Rat).SetInt(factor))))
}
