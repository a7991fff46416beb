package check

import (
	"go/types"
	"maps"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

func (x operand) isForeign() bool { return x.ok() && ir.ForeignOf(x.Type()) != nil }

// isNumeric reports whether t is a number, another package's number such as big.Int, or a pointer
// to another package's number.
func isNumeric(t types.Type) bool {
	return ir.KindOf(t).IsNumber() || ir.ForeignOf(t) != nil || ir.KindOf(t) == ir.KindPointer && ir.ForeignOf(ir.Elem(t)) != nil
}

// numeric converts x to a decimal if it is another package's number, such as a big.Int. Otherwise
// it returns x.
func (c *checker) numeric(x operand) operand {
	if !x.isForeign() {
		return x
	}
	read := &ir.ForeignOf(x.Type()).Read
	if read.Params[0] == ir.KindPointer {
		x = c.address(x)
	}
	return value(x.at, &ir.Builtin{Node: c.node(x.at, ir.Decimal), Func: ir.FuncDecimal, Form: read, Args: []ir.Expr{x.Expr}})
}

// numericBeside is like [checker.numeric], but leaves a json.Number as text if the other operand is
// ordinary text.
func (c *checker) numericBeside(x, other operand) operand {
	if x.kind() == ir.KindString && other.kind() == ir.KindString && !other.isForeign() {
		return x
	}
	return c.numeric(x)
}

// crosses reports whether assigning x to the type t converts to or from another package's number.
func crosses(x operand, t types.Type) bool {
	if ir.ForeignOf(t) != nil {
		return x.kind().IsNumber() || x.isForeign() && !types.Identical(x.Type(), t)
	}
	return x.isForeign() && ir.KindOf(t).IsNumber()
}

// assignForeign converts x for the place p by way of a decimal. Either x or p has another package's
// number type.
func (c *checker) assignForeign(x operand, p place) operand {
	foreign := ir.ForeignOf(p.typ)
	if foreign == nil {
		return c.assign(c.numeric(x), p)
	}
	x = c.to(c.numeric(x), ir.Decimal)
	if !x.ok() {
		return invalid
	}
	return value(x.at, &ir.Builtin{Node: c.node(x.at, p.typ), Func: ir.FuncStore, Form: &foreign.Write, Args: []ir.Expr{x.Expr}})
}

// isLong reports whether x has the type decimal but is known to be a whole number, because it was
// computed from a big.Int or by `div`. Such a value may be used as an integer without rounding.
func (c *checker) isLong(x operand) bool {
	parts := map[ir.Expr]bool{}
	if x.kind() != ir.KindDecimal || !c.isWhole(x.Expr, parts) {
		return false
	}
	for part := range parts {
		if call, ok := part.(*ir.Builtin); ok && (call.Func == ir.FuncDecimal || isDecimalOperator(call.Func)) {
			return true
		}
	}
	return false
}

// isWhole reports whether the number e is sure to be an integer. It adds each expression that it
// visits to seen, and does not visit one twice.
func (c *checker) isWhole(e ir.Expr, seen map[ir.Expr]bool) bool {
	if seen[e] || ir.KindOf(e.Type()).IsInteger() {
		return true
	}
	seen[e] = true
	switch e := e.(type) {
	case *ir.Const:
		return e.Rat().IsInt()
	case *ir.Convert:
		return c.isWhole(e.X, seen)
	case *ir.Neg:
		return c.isWhole(e.X, seen)
	case *ir.Arith:
		return e.Op <= ir.Mul && c.isWhole(e.X, seen) && c.isWhole(e.Y, seen)
	case *ir.Cond:
		return c.isWhole(e.Then, seen) && c.isWhole(e.Else, seen)
	case *ir.Coalesce:
		return c.isWhole(e.X, seen) && c.isWhole(e.Fallback, seen)
	case *ir.Fold:
		return c.isWhole(e.Value, seen)
	case *ir.LetRef:
		return c.isWhole(e.Let.Value, seen)
	case *ir.Ref:
		return c.defines[e.Var] != nil && c.isWhole(c.defines[e.Var].Value, seen)
	case *ir.Builtin:
		first := e.Args[0].Type()
		switch {
		case e.Func == ir.FuncQuotient:
			return true
		case e.Func == ir.FuncDecimal:
			return ir.KindOf(first) == ir.KindPointer && ir.ForeignOf(ir.Elem(first)).Whole
		case e.Form == nil || e.Func == ir.FuncAbs || isDecimalOperator(e.Func):
			for _, arg := range e.Args {
				if !c.isWhole(arg, seen) {
					return false
				}
			}
			return true
		}
	}
	return false
}

// takesAsDecimals reports whether the integer operator op can be applied to x and y, of which at
// least one is a decimal. `div` and `%` accept any decimal, and the other operators only a whole
// one.
func (c *checker) takesAsDecimals(op ir.ArithOp, x, y operand) bool {
	takes := func(x operand) bool {
		return x.kind().IsInteger() || c.isLong(x) || x.kind() == ir.KindDecimal && (op == ir.Div || op == ir.Rem)
	}
	return takes(x) && takes(y) && workingType(x, y) == ir.Decimal
}

func isDecimalOperator(f ir.Func) bool {
	return slices.Contains(slices.Collect(maps.Values(ir.DecimalOperators)), f)
}

// isSameNumber reports whether y is, or points to, a value of the type of x.
func isSameNumber(x, y operand) bool {
	return types.Identical(x.Type(), y.Type()) || types.Identical(types.NewPointer(x.Type()), y.Type())
}
