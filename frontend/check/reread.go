package check

import (
	"slices"

	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// Where nothing beside them has a kind, as in a + b or max(a, b), loose values are read as numbers,
// which needs no allocation. The use of the result may then show that they are something else.

// reread gives x as a value of the kind if it is such a result, and otherwise as it is.
func (c *checker) reread(x operand, kind ir.Kind) operand {
	if x.kind() != ir.KindReal || isLooseNumber(x.Expr) || !canReread(x.Expr, kind) {
		return x
	}
	var read func(ir.Expr, ir.Kind) operand
	read = func(e ir.Expr, kind ir.Kind) operand {
		at := rangeIn(x.at, e)
		switch e := e.(type) {
		case *ir.Arith:
			left, right, _ := termKinds(e.Op, kind)
			op := map[ir.ArithOp]syntax.Op{ir.Add: syntax.OpAdd, ir.Sub: syntax.OpSub}[e.Op]
			return c.arithmetic(at, op, read(e.X, left), read(e.Y, right))
		case *ir.Fold:
			fold := *e
			fold.Value = read(e.Value, kind).Expr
			fold.Typ = fold.Value.Type()
			return value(at, &fold)
		}
		call := *e.(*ir.Builtin)
		if isLooseNumber(e) {
			return c.coerce(value(at, call.Args[0].(*ir.NonNil).X), kind)
		}
		call.Args = slices.Clone(call.Args)
		for i, arg := range call.Args {
			call.Args[i] = read(arg, kind).Expr
		}
		call.Typ = call.Args[0].Type()
		return value(at, &call)
	}
	return read(x.Expr, kind)
}

func canReread(e ir.Expr, kind ir.Kind) bool {
	ordered := isOrdered(kind) && !kind.IsNumber()
	switch e := e.(type) {
	case *ir.Arith:
		left, right, ok := termKinds(e.Op, kind)
		return ok && canReread(e.X, left) && canReread(e.Y, right)
	case *ir.Fold:
		return ordered && (e.Op == ir.FoldMin || e.Op == ir.FoldMax) && canReread(e.Value, kind)
	case *ir.Builtin:
		if isLooseNumber(e) {
			_, checked := e.Args[0].(*ir.NonNil)
			return checked
		}
		return ordered && (e.Func == ir.FuncMin || e.Func == ir.FuncMax) &&
			!slices.ContainsFunc(e.Args, func(arg ir.Expr) bool { return !canReread(arg, kind) })
	}
	return false
}

// termKinds says what the sides of op are if it gives a result that is no number.
func termKinds(op ir.ArithOp, result ir.Kind) (left, right ir.Kind, ok bool) {
	switch {
	case result == ir.KindTime:
		return ir.KindTime, ir.KindDuration, op == ir.Add || op == ir.Sub
	case result == ir.KindDuration && op == ir.Sub:
		return ir.KindTime, ir.KindTime, true
	}
	return result, result, op == ir.Add && (result == ir.KindString || result == ir.KindSlice || result == ir.KindDuration)
}
