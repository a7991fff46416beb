package check

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

// The operators + and -, min and max apply to several kinds of value. If all their operands are loose,
// nothing says which kind is meant, so the result is loose too, and the runtime goes by what the operands
// hold. The meaning therefore never depends on how the result is used, or on whether a let names it.

// looseSum checks x + y or x - y for two loose values.
func (c *checker) looseSum(at diag.Range, op ir.ArithOp, x, y operand) operand {
	f := ir.LooseAdd
	if op == ir.Sub {
		f = ir.LooseSubtract
	}
	return c.checkedRead(at, f, anyType, []operand{x, y})
}

// looseExtreme checks min or max of loose values. list is an [ir.List] or an [ir.Fold] that collects them.
func (c *checker) looseExtreme(call invocation, list ir.Expr) operand {
	f := ir.LooseMin
	if call.name == string(ir.FuncMax) {
		f = ir.LooseMax
	}
	return c.checkedRead(call.Range, f, anyType, []operand{value(call.Range, list)})
}

// looseList returns a list of the loose values xs, each checked not to be nil.
func (c *checker) looseList(at diag.Range, xs []operand) ir.Expr {
	list := &ir.List{Node: c.node(at, anyList)}
	for _, x := range xs {
		list.Elems = append(list.Elems, c.present(x).Expr)
	}
	return list
}

// isLooseOperation reports whether e is +, -, min or max of loose values.
func isLooseOperation(e ir.Expr) bool {
	call, ok := e.(*ir.Builtin)
	return ok && slices.Contains([]ir.Func{ir.LooseAdd, ir.LooseSubtract, ir.LooseMin, ir.LooseMax}, call.Func)
}

// looseNumber reads the loose x as a number.
//
// The result of a loose operation is a number only if all its operands are. So for `e.a + e.b` this
// function reads each operand as a number and adds those, which gives the same value with no allocation.
func (c *checker) looseNumber(x operand) operand {
	if !isLooseOperation(x.Expr) {
		return c.checkedRead(x.at, ir.LooseNumber, ir.Real, []operand{x})
	}
	number := func(e ir.Expr) ir.Expr {
		if checked, ok := e.(*ir.NonNil); ok {
			e = checked.X // reading it adds the check again
		}
		return c.looseNumber(value(rangeIn(x.at, e), e)).Expr
	}
	call, node := x.Expr.(*ir.Builtin), *x.Base()
	node.Typ = ir.Real
	switch call.Func {
	case ir.LooseAdd:
		return value(x.at, &ir.Arith{Node: node, Op: ir.Add, X: asTerm(number(call.Args[0])), Y: asTerm(number(call.Args[2]))})
	case ir.LooseSubtract:
		return value(x.at, &ir.Arith{Node: node, Op: ir.Sub, X: asTerm(number(call.Args[0])), Y: asTerm(number(call.Args[2]))})
	}
	extreme, op := &ir.Builtin{Node: node, Func: ir.FuncMin}, ir.FoldMin
	if call.Func == ir.LooseMax {
		extreme.Func, op = ir.FuncMax, ir.FoldMax
	}
	if loop, ok := call.Args[0].(*ir.Fold); ok {
		return value(x.at, &ir.Fold{Node: node, Op: op, Var: loop.Var, Over: loop.Over, Filter: loop.Filter, Value: number(loop.Value)})
	}
	for _, element := range call.Args[0].(*ir.List).Elems {
		extreme.Args = append(extreme.Args, number(element))
	}
	return value(x.at, extreme)
}

// asTerm prepares the number e, which was just read from a loose value, for an operation that keeps every digit of a
// whole number: it makes the read refuse a float that may be a rounded ID. For min or max, it does so to each operand's read.
func asTerm(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Fold:
		e.Value = asTerm(e.Value)
	case *ir.Builtin:
		if e.Func == ir.LooseNumber {
			return ir.CheckedRead(e.Node, ir.LooseTerm, e.Args...)
		}
		for i := 0; i < len(e.Args) && (e.Func == ir.FuncMin || e.Func == ir.FuncMax); i++ {
			e.Args[i] = asTerm(e.Args[i])
		}
	}
	return e
}

// coerceTerm is [checker.coerce] for an operand of an operation that keeps every digit of a whole number; see [asTerm].
func (c *checker) coerceTerm(x operand, kind ir.Kind) operand {
	term := c.coerce(x, kind)
	if isLoose(x) && term.kind() == ir.KindReal {
		term.Expr = asTerm(term.Expr)
	}
	return term
}

// checkDigits wraps the loose x in check, which is [ir.LooseUnrounded] or [ir.LooseUnroundedID]. The result of
// + or - is left as it is, whether or not a let names it, since the operator has checked its own operands.
func (c *checker) checkDigits(x operand, check ir.Func) operand {
	origin := x.Expr
	for c.originOf(origin) != nil {
		origin = c.originOf(origin)
	}
	if call, ok := origin.(*ir.Builtin); !isLoose(x) || ok && (call.Func == ir.LooseAdd || call.Func == ir.LooseSubtract) {
		return x
	}
	return c.checkedRead(x.at, check, anyType, []operand{x})
}

// checkDigitsBeside applies [checker.checkDigits] to x if digits that a float has lost could decide how x
// compares with one of others. They cannot beside a short constant, or beside another float.
func (c *checker) checkDigitsBeside(x operand, others ...operand) operand {
	mayBeLongID := func(y operand) bool {
		return isLoose(y) || y.ok() && y.constant() == nil && (y.kind() == ir.KindDecimal || y.kind() == ir.KindReal && c.comesFrom(y.Expr, isLooseNumber))
	}
	switch {
	case !isLoose(x), !slices.ContainsFunc(others, func(y operand) bool { return !isShort(y) }):
		return x
	case slices.ContainsFunc(others, c.isWholeNumber):
		return c.checkDigits(x, ir.LooseUnrounded)
	case slices.ContainsFunc(others, mayBeLongID):
		return c.checkDigits(x, ir.LooseUnroundedID)
	}
	return x
}

// equalLooseParts checks `x == y` for two lists, maps or structs of one type that has loose values inside.
// own is as for [ir.Equal.Own].
func (c *checker) equalLooseParts(at diag.Range, x, y operand, own types.Type) operand {
	var ownValue ir.Expr = &ir.Nil{Node: c.node(at, anyType)}
	if own != nil {
		ownValue = c.to(c.address(value(at, &ir.Record{Node: c.node(at, own)})), anyType).Expr
	}
	return c.checkedRead(at, ir.LooseEqualParts, ir.Bool, []operand{x, y}, ownValue)
}

// containerName is the name of the variable that holds x in the expression that [checker.looseIndex] builds.
// [allowMissing] knows the expression by it.
const containerName = "container"

// looseIndex checks x[i] where both are loose: a list with a position, or else a map with a key.
func (c *checker) looseIndex(at diag.Range, x, i operand) operand {
	container := &ir.Var{Pos: c.pos(x.at), Name: containerName, Type: anyType}
	c.origins[container] = x.Expr
	element := c.share(at, i, func(index func() operand) operand {
		inList := c.element(at, c.coerce(c.ref(x.at, container), ir.KindSlice), c.coerce(index(), ir.KindSigned))
		entries := c.coerce(c.ref(x.at, container), ir.KindMap)
		inMap := &ir.Lookup{Node: c.node(at, anyType), Map: entries.Expr, Key: c.mapKey(index(), entries).Expr}
		isList := ir.CheckedRead(c.node(at, ir.Bool), ir.LooseIsList, c.ref(x.at, container).Expr)
		return value(at, &ir.Cond{Node: c.node(at, anyType), If: isList, Then: inList.Expr, Else: inMap})
	})
	return value(at, &ir.Bind{Node: c.node(at, anyType), Var: container, Value: c.to(x, anyType).Expr, Body: element.Expr})
}
