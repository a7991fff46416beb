package opt

import (
	"go/constant"
	"go/token"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// foldConstants computes, while generating, what does not depend on the facts. The checker has
// already folded operators whose operands are written as constants. This pass adds the operators on
// inlined lets, conditions that one term or the range of a type decides, and neutral operands as in
// x + 0. An operation that would fail is left in place, so that it fails at run time.
func foldConstants(program *ir.Program) {
	for decl := range ir.EachDecl(ir.Decls[ir.Decl](program)) {
		ir.Roots(decl, func(root *ir.Expr) { *root = rewriteKeepingText(*root, fold) })
	}
}

func fold(e ir.Expr) ir.Expr {
	known, _ := ir.Evaluate(e)
	if convert, ok := e.(*ir.Convert); ok {
		known = converted(convert)
	}
	if known != nil && known.Type() == e.Type() && isAsWhenRun(known) {
		return known
	}
	switch e := e.(type) {
	case *ir.Logical:
		return foldTerms(e)
	case *ir.Cond:
		if isBool(e.If, true) {
			return e.Then
		} else if isBool(e.If, false) {
			return e.Else
		}
	case *ir.Arith:
		return dropNeutral(e)
	case *ir.Compare:
		return foldCompare(e)
	case *ir.Concat:
		return foldConcat(e)
	}
	return e
}

// constantAt returns a constant with the given value, and with the position, text and type of e.
func constantAt(e ir.Expr, value constant.Value) *ir.Const {
	return &ir.Const{Node: *e.Base(), Value: value}
}

func isBool(e ir.Expr, b bool) bool {
	c, ok := e.(*ir.Const)
	return ok && c.Value.Kind() == constant.Bool && constant.BoolVal(c.Value) == b
}

// foldTerms simplifies an `and` or `or` that has constant terms. In an `and` it drops each true,
// and all terms after a false. In an `or` it does the reverse.
func foldTerms(e *ir.Logical) ir.Expr {
	neutral := e.Op == token.LAND
	e.Terms = slices.DeleteFunc(e.Terms, func(term ir.Expr) bool { return isBool(term, neutral) })
	decisive := slices.IndexFunc(e.Terms, func(term ir.Expr) bool { return isBool(term, !neutral) })
	// a `matches … as m` must stay, since the result may mention m
	if decisive >= 0 && !slices.ContainsFunc(e.Terms[decisive:], ir.NamesGroups) {
		e.Terms = e.Terms[:decisive+1]
	}
	switch len(e.Terms) {
	case 0:
		return constantAt(e, constant.MakeBool(neutral))
	case 1:
		return e.Terms[0]
	}
	return e
}

// converted returns the result of the conversion e if its operand is a constant and no rounding is
// involved. Otherwise it returns nil.
func converted(e *ir.Convert) ir.Expr {
	x, ok := e.X.(*ir.Const)
	if to := ir.KindOf(e.Typ); !ok || to.IsFloating() || to != ir.KindDecimal && !ir.IsPlain(e.Typ) {
		return nil
	}
	return &ir.Const{Node: e.Node, Value: x.Value, Written: x.Written}
}

// isAsWhenRun reports whether the folded constant e is what generated code would compute at run
// time. That is false only for an integer or duration that overflows its type on some platform.
func isAsWhenRun(e ir.Expr) bool {
	switch c, _ := e.(*ir.Const); ir.KindOf(e.Type()) {
	case ir.KindSigned, ir.KindUnsigned, ir.KindDuration:
		return ir.FitsEverywhere(c.Value, c.Typ)
	}
	return true
}

// limits returns the least and the greatest value of a signed or unsigned integer of size bits.
func limits(kind ir.Kind, size int) (lo, hi constant.Value) {
	one := constant.MakeInt64(1)
	if kind == ir.KindUnsigned {
		return constant.MakeInt64(0), constant.BinaryOp(constant.Shift(one, token.SHL, uint(size)), token.SUB, one)
	}
	half := constant.Shift(one, token.SHL, uint(size-1))
	return constant.UnaryOp(token.SUB, half, 0), constant.BinaryOp(half, token.SUB, one)
}

// dropNeutral simplifies x + 0, x - 0, x * 1, x / 1, 0 + x and 1 * x to x. It returns any other e
// unchanged.
func dropNeutral(e *ir.Arith) ir.Expr {
	is := func(operand ir.Expr, n int64) bool {
		c, ok := operand.(*ir.Const)
		return ok && constant.Compare(c.Value, token.EQL, constant.MakeInt64(n))
	}
	switch {
	case e.Typ == ir.Real: // x + 0 must still fail if the float x is infinite
	case is(e.Y, 0) && (e.Op == ir.Add || e.Op == ir.Sub), is(e.Y, 1) && (e.Op == ir.Mul || e.Op == ir.Quo || e.Op == ir.Div):
		return e.X
	case is(e.X, 0) && e.Op == ir.Add, is(e.X, 1) && e.Op == ir.Mul:
		return e.Y
	}
	return e
}

func foldCompare(e *ir.Compare) ir.Expr {
	x, constantX := e.X.(*ir.Const)
	y, constantY := e.Y.(*ir.Const)
	switch {
	case constantY:
		return foldByRange(e, e.X, func(end constant.Value) bool { return constant.Compare(end, e.Op, y.Value) })
	case constantX:
		return foldByRange(e, e.Y, func(end constant.Value) bool { return constant.Compare(x.Value, e.Op, end) })
	}
	return e
}

// foldByRange replaces a comparison of an integer operand with a constant by its outcome, if that
// is the same for all values of the operand's type, as in `len(xs) >= 0`. holds gives the outcome
// for one value. The operand is still evaluated, since it may fail.
func foldByRange(e *ir.Compare, operand ir.Expr, holds func(end constant.Value) bool) ir.Expr {
	kind := ir.KindOf(operand.Type())
	if !kind.IsInteger() || e.Op == token.EQL || e.Op == token.NEQ {
		return e
	}
	_, most := ir.Bits(operand.Type())
	if length, ok := operand.(*ir.Builtin); ok && length.Func == ir.FuncLen {
		kind = ir.KindUnsigned
	}
	lo, hi := limits(kind, most)
	if holds(lo) != holds(hi) {
		return e
	}
	unread := &ir.Var{Pos: e.Pos, Name: "value", Type: operand.Type()}
	return &ir.Bind{Node: e.Node, Var: unread, Value: operand, Body: constantAt(e, constant.MakeBool(holds(lo)))}
}

// foldConcat merges the adjacent constant parts of a string concatenation. Named Go constants keep
// their names.
func foldConcat(e *ir.Concat) ir.Expr {
	var parts []ir.Expr
	var text strings.Builder
	flush := func() {
		if text.Len() > 0 {
			parts = append(parts, constantAt(e, constant.MakeString(text.String())))
			text.Reset()
		}
	}
	for _, part := range e.Parts {
		if c, ok := part.(*ir.Const); ok && c.Object == nil {
			text.WriteString(constant.StringVal(c.Value))
		} else {
			flush()
			parts = append(parts, part)
		}
	}
	flush()
	switch len(parts) {
	case 0:
		return constantAt(e, constant.MakeString(""))
	case 1:
		return parts[0]
	}
	e.Parts = parts
	return e
}
