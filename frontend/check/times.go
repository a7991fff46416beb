package check

import (
	"go/types"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

func (c *checker) durationType() types.Type { return c.timePackage.Scope().Lookup("Duration").Type() }
func (c *checker) timeType() types.Type     { return c.timePackage.Scope().Lookup("Time").Type() }

// timeArithmetic checks an operator of which at least one side is a time, a duration or a date.
func (c *checker) timeArithmetic(at diag.Range, written syntax.Op, x, y operand) operand {
	op := arithOps[written]
	a, b := x.kind(), y.kind()
	additive := op == ir.Add || op == ir.Sub
	durations := a == ir.KindDuration && b == ir.KindDuration
	switch {
	case a == ir.KindTime && b == ir.KindTime && op == ir.Sub:
		return c.fold(at, &ir.TimeSub{Node: c.node(at, c.durationType()), X: x.Expr, Y: y.Expr})
	case a == ir.KindTime && b == ir.KindDuration && additive:
		return c.laterTime(at, x, y, op == ir.Sub)
	case a == ir.KindDuration && b == ir.KindTime && op == ir.Add:
		return c.share(at, x, func(x func() operand) operand { return c.laterTime(at, y, x(), false) })
	case durations && (op == ir.Quo || op == ir.Div):
		return c.calculate(at, op, c.nanoseconds(x), c.nanoseconds(y))
	case durations && (additive || op == ir.Rem),
		a == ir.KindDuration && b.IsNumber() && op == ir.Mul,
		a.IsNumber() && b == ir.KindDuration && op == ir.Mul,
		a == ir.KindDuration && b.IsInteger() && op == ir.Div:
		return c.duration(c.calculate(at, op, c.nanoseconds(x), c.nanoseconds(y)))
	case a == ir.KindDuration && b.IsInteger() && op == ir.Quo:
		return c.duration(c.calculate(at, ir.Div, c.nanoseconds(x), y))
	case a == ir.KindDuration && b.IsNumber() && op == ir.Quo:
		return c.duration(c.calculate(at, op, c.nanoseconds(x), y))
	}
	d := c.errorf(at, "`%s` does not apply to %s, which is %s, and %s, which is %s", written, x, c.describe(x), y, c.describe(y))
	switch {
	case additive && b.IsNumber():
		c.hintAtConversion(d, y, ir.KindDuration)
	case additive && a.IsNumber():
		c.hintAtEither(d, x, y)
	case durations && op == ir.Mul:
		d.Hintf("multiply a duration by a plain number")
	}
	hintAtDateArithmetic(d, op, x, y)
	return invalid
}

// nanoseconds turns a duration into an int64, and leaves a number as it is.
func (c *checker) nanoseconds(x operand) operand {
	if x.kind() == ir.KindDuration {
		return c.to(x, ir.Int64)
	}
	return x
}

// duration converts a number of nanoseconds to a duration. A decimal is truncated, as Go's division
// would. A float is rounded, because 0.3 seconds computed in floats may fall just short of
// 300,000,000 nanoseconds.
func (c *checker) duration(nanoseconds operand) operand {
	switch {
	case !nanoseconds.ok():
		return invalid
	case nanoseconds.kind().IsFloating():
		nanoseconds = c.builtin(nanoseconds.at, ir.FuncRound, nanoseconds)
	case nanoseconds.kind() == ir.KindDecimal:
		nanoseconds = c.builtin(nanoseconds.at, ir.FuncTrunc, nanoseconds)
	}
	return c.to(nanoseconds, c.durationType())
}

func (c *checker) laterTime(at diag.Range, x, y operand, subtract bool) operand {
	return c.fold(at, &ir.TimeAdd{Node: c.node(at, x.Type()), X: x.Expr, Y: y.Expr, Subtract: subtract})
}
