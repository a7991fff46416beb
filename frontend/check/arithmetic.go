package check

import (
	"go/constant"
	"go/token"
	"go/types"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

var arithOps = map[syntax.Op]ir.ArithOp{
	syntax.OpAdd: ir.Add, syntax.OpSub: ir.Sub, syntax.OpMul: ir.Mul, syntax.OpQuo: ir.Quo, syntax.OpPower: ir.Pow,
	syntax.OpDiv: ir.Div, syntax.OpRem: ir.Rem, syntax.OpBitAnd: ir.BitAnd, syntax.OpBitOr: ir.BitOr, syntax.OpXor: ir.BitXor,
	syntax.OpShiftLeft: ir.Shl, syntax.OpShiftRight: ir.Shr,
}

func isTemporal(k ir.Kind) bool { return k == ir.KindTime || k == ir.KindDuration || k == ir.KindDate }

func (c *checker) arithmetic(at diag.Range, written syntax.Op, x, y operand) operand {
	x, y = c.typeLetOfCopies(x), c.typeLetOfCopies(y)
	if !x.ok() || !y.ok() {
		return invalid
	}
	x, y = c.numericBeside(x, y), c.numericBeside(y, x)
	op, user := arithOps[written], "`"+written.String()+"`"
	if isLoose(x) && isLoose(y) && (op == ir.Add || op == ir.Sub) {
		return c.looseSum(at, op, x, y)
	}
	x, y = c.coerceTerms(op, x, y)
	switch {
	case op == ir.Add && (isSlice(x) || isSlice(y)):
		return c.joinLists(at, x, y)
	case op == ir.Add && (x.kind() == ir.KindString || y.kind() == ir.KindString):
		return c.concatenate(at, x, y)
	case isTemporal(x.kind()) || isTemporal(y.kind()):
		return c.timeArithmetic(at, written, x, y)
	}
	wholeOnly := op >= ir.Div
	if wholeOnly && c.takesAsDecimals(op, x, y) {
		return c.builtin(at, ir.DecimalOperators[op], x, y)
	}
	for _, side := range []operand{x, y} {
		switch {
		case side.kind() == ir.KindBool && (op == ir.BitAnd || op == ir.BitOr):
			c.wrongKind(side, user, "whole numbers").Hintf("to combine conditions, write `and` or `or`")
		case side.kind() == ir.KindBool && op == ir.BitXor:
			c.wrongKind(side, user, "whole numbers").Hintf("for one condition or the other but not both, write (a) != (b)")
		case !side.kind().IsNumber():
			c.hintAtConversion(c.wrongKind(side, user, "numbers"), side, ir.KindSigned)
		case wholeOnly && !side.kind().IsInteger():
			hintAtRounding(c.wrongKind(side, user, "whole numbers"), side)
		default:
			continue
		}
		return invalid
	}
	if op == ir.Add && !c.sameUnit(at, "add", x, y) || op == ir.Sub && !c.sameUnit(at, "subtract", x, y) {
		return invalid
	}
	return c.calculate(at, op, x, y).in(resultUnit(op, x.named(), y.named()))
}

// resultUnit returns the named type that the result of op counts as, or nil. x and y are the named
// types of the operands, or nil. For example, Cents * 2 is Cents, but Cents / Cents has no named
// type.
func resultUnit(op ir.ArithOp, x, y types.Type) types.Type {
	switch op {
	case ir.Pow:
		return nil
	case ir.Shl, ir.Shr:
		return x
	case ir.Quo, ir.Div:
		if y != nil {
			return nil // a ratio
		}
	}
	switch {
	case x == nil:
		return y
	case y == nil || types.Identical(x, y):
		return x
	}
	return nil
}

// calculate builds `x op y`, for two numbers that the caller has checked op to accept. It converts
// both to a common type, and computes the result if both are constants.
func (c *checker) calculate(at diag.Range, op ir.ArithOp, x, y operand) operand {
	if !x.ok() || !y.ok() {
		return invalid
	}
	t := workingType(x, y)
	switch {
	case op == ir.Pow:
		t = ir.Real
	case op == ir.Quo && t == ir.Int64:
		t = ir.Decimal
	}
	switch {
	case (op == ir.Quo || op == ir.Div || op == ir.Rem) && y.isZero():
		c.errorf(y.at, "division by zero").Hintf("this divisor is zero whatever the facts are; write the number that was meant")
		return invalid
	case (op == ir.Shl || op == ir.Shr) && y.constant() != nil && constant.Sign(y.constant()) < 0:
		c.errorf(y.at, "negative shift").Hintf("shift the other way")
		return invalid
	case x.constant() != nil && y.constant() != nil:
		return c.fold(at, &ir.Arith{Node: c.node(at, t), Op: op, X: x.Expr, Y: y.Expr})
	}
	x, y = c.to(x, t), c.to(y, t)
	if !x.ok() || !y.ok() {
		return invalid
	}
	return value(at, &ir.Arith{Node: c.node(at, t), Op: op, X: x.Expr, Y: y.Expr})
}

// sign checks unary + and -.
func (c *checker) sign(e *syntax.Unary) operand {
	x := c.coerceTerm(c.numeric(c.value(e.X)), ir.KindReal)
	switch {
	case !x.ok():
		return invalid
	case !x.kind().IsNumber() && x.kind() != ir.KindDuration:
		c.wrongKind(x, "`"+e.Op.String()+"`", "a number or a duration")
		return invalid
	case e.Op == syntax.OpAdd:
		return x
	}
	t := workingType(x)
	if x.kind() == ir.KindFloat {
		t = x.Type().Underlying()
	}
	negated := x.Expr
	if x.constant() == nil {
		negated = c.to(x, t).Expr
	}
	result := c.fold(e.Range, &ir.Neg{Node: c.node(e.Range, t), X: negated})
	if x.kind() == ir.KindDuration {
		return c.to(result, x.Type())
	}
	return result.in(x.named())
}

func (c *checker) concatenate(at diag.Range, x, y operand) operand {
	for _, side := range []operand{x, y} {
		if side.kind() != ir.KindString {
			d := c.errorf(side.at, "`+` joins text only to text, but %s is %s", side, c.describe(side))
			c.hintAtUse(d, side)
			c.hintAtConversion(d, side, ir.KindString)
			return invalid
		}
	}
	if !c.sameUnit(at, "join", x, y) {
		return invalid
	}
	// The result is a plain string, so that one message can join values of several named types.
	if a, b := x.constant(), y.constant(); a != nil && b != nil {
		joined := c.constant(at, ir.String, constant.BinaryOp(a, token.ADD, b))
		joined.joinedBytes = x.bytes() + y.bytes()
		if joined.joinedBytes > maxJoinedBytes {
			c.errorf(at, "this text is longer than %d bytes", maxJoinedBytes)
			return invalid
		}
		return joined
	}
	return value(at, &ir.Concat{Node: c.node(at, ir.String), Parts: append(c.parts(x), c.parts(y)...)})
}

func (x operand) bytes() int {
	if x.joinedBytes > 0 {
		return x.joinedBytes
	}
	return len(constant.StringVal(x.constant()))
}

func (c *checker) parts(x operand) []ir.Expr {
	if joined, ok := x.Expr.(*ir.Concat); ok {
		return joined.Parts
	}
	return []ir.Expr{c.to(x, ir.String).Expr}
}
