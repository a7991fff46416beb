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

// looseSum checks x + y or x - y, as op says, for two values of type any. The result has the type
// any too.
func (c *checker) looseSum(at diag.Range, op ir.ArithOp, x, y operand) operand {
	f := ir.LooseAdd
	if op == ir.Sub {
		f = ir.LooseSubtract
	}
	return c.checkedRead(at, f, anyType, []operand{x, y})
}

// looseExtreme checks call, a min or max of values of type any. list is an [ir.List] or an
// [ir.Fold] that collects them. The result has the type any too.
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

// isLooseOperation reports whether e is +, -, min or max of loose values, which are those of type
// any.
func isLooseOperation(e ir.Expr) bool {
	call, ok := e.(*ir.Builtin)
	return ok && slices.Contains([]ir.Func{ir.LooseAdd, ir.LooseSubtract, ir.LooseMin, ir.LooseMax}, call.Func)
}

// looseNumber converts x, which has the type any, to a number, with a check at run time.
//
// A +, -, min or max of such values is a number only if all its operands are. So for `e.a + e.b`
// this function reads each operand as a number and adds those, which gives the same value with no
// allocation.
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
		return value(x.at, &ir.Fold{Node: node, Op: op, Loop: loop.Loop, Inner: loop.Inner, Value: number(loop.Value)})
	}
	for _, element := range call.Args[0].(*ir.List).Elems {
		extreme.Args = append(extreme.Args, number(element))
	}
	return value(x.at, extreme)
}

// asTerm takes e, which reads a value of type any as a number, and returns a read that also fails
// for a float so large that it may be a rounded ID. That suits an operand of an operation such as
// +, which keeps every digit of a whole number. If e is a min or max, asTerm changes the read of
// each operand.
func asTerm(e ir.Expr) ir.Expr { return readWith(ir.LooseTerm, e) }

// readWith replaces [ir.LooseNumber] by read in e, which is such a read, or min or max of such reads.
func readWith(read ir.Func, e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Fold:
		e.Value = readWith(read, e.Value)
	case *ir.Builtin:
		if e.Func == ir.LooseNumber {
			return ir.CheckedRead(e.Node, read, e.Args...)
		}
		for i := 0; i < len(e.Args) && (e.Func == ir.FuncMin || e.Func == ir.FuncMax); i++ {
			e.Args[i] = readWith(read, e.Args[i])
		}
	}
	return e
}

// coerceTerm converts x to kind as [checker.coerce] does, for an operand of an operation such as +.
// If x has the type any and becomes a number, the conversion also fails at run time for a float so
// large that it may be a rounded ID; see [asTerm]. The result of max(e.id, 0) is checked likewise.
func (c *checker) coerceTerm(x operand, kind ir.Kind) operand {
	if x.kind() == ir.KindReal && !is[*ir.Arith](x.Expr) { // arithmetic has checked its own operands
		x = c.checkWinner(x)
	}
	term := c.coerce(x, kind)
	if isLoose(x) && term.kind() == ir.KindReal {
		term.Expr = asTerm(term.Expr)
	}
	return term
}

// checkDigits wraps x, if it has the type any, in a run-time check that it is not a float that may
// have lost digits of a whole number. check is [ir.LooseUnrounded] or [ir.LooseUnroundedID]. The
// result of + or - is left as it is, even through a let, since the operator has checked its own
// operands.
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

// checkDigitsBeside wraps x, if it has the type any, in a run-time check that it is not a float
// that may have lost digits. It does so only if those digits could decide how x compares with one
// of others. They cannot if that is a constant of at most 15 digits, or another float.
func (c *checker) checkDigitsBeside(x operand, others ...operand) operand {
	switch {
	case !isLoose(x), !slices.ContainsFunc(others, func(y operand) bool { return !isShort(y) }):
		return x
	case slices.ContainsFunc(others, c.isWholeNumber):
		return c.checkDigits(x, ir.LooseUnrounded)
	case slices.ContainsFunc(others, c.mayBeLongID):
		return c.checkDigits(x, ir.LooseUnroundedID)
	}
	return x
}

// mayBeLongID reports whether x is a loose value, a decimal other than a constant, or a number computed from loose values.
func (c *checker) mayBeLongID(x operand) bool {
	return isLoose(x) || x.ok() && x.constant() == nil && (x.kind() == ir.KindDecimal || c.isFromLoose(x))
}

// checkWinnerBeside is [checker.checkWinner] for a number x that is compared with other. As in
// [checker.checkDigitsBeside], it adds the check only if the last digits of x could decide the comparison.
func (c *checker) checkWinnerBeside(x, other operand) operand {
	if x.kind() != ir.KindReal || isShort(other) || !c.isWholeNumber(other) && !c.mayBeLongID(other) {
		return x
	}
	return c.checkWinner(x)
}

// checkWinner wraps x, if it is a number that comes from min or max of loose and typed values, in a run-time
// check that it is not a float that may have lost digits. It checks the result, not the operands, so that
// min(e.x, 100) works however large e.x is.
func (c *checker) checkWinner(x operand) operand {
	isCandidate := func(e ir.Expr) bool {
		read, ok := e.(*ir.Builtin)
		return ok && read.Func == ir.LooseCandidate
	}
	if x.kind() != ir.KindReal || !c.comesFrom(x.Expr, isCandidate) || !c.mayBeLongInteger(x) {
		return x
	}
	return c.checkedRead(x.at, ir.LooseUnroundedWinner, ir.Real, []operand{x}).in(x.unit)
}

// equalLooseParts checks `x == y` for two lists, maps or structs of one type that has values of
// type any inside. own, which may be nil, is as for [ir.Equal.Own].
func (c *checker) equalLooseParts(at diag.Range, x, y operand, own types.Type) operand {
	return c.checkedRead(at, ir.LooseEqualParts, ir.Bool, []operand{x, y}, c.ownValue(at, own))
}

// ownValue returns the argument by which the runtime learns own, which is as for [ir.Equal.Own]: a
// pointer to a value of that type, or nil.
func (c *checker) ownValue(at diag.Range, own types.Type) ir.Expr {
	if own == nil {
		return &ir.Nil{Node: c.node(at, anyType)}
	}
	return c.to(c.address(value(at, &ir.Record{Node: c.node(at, own)})), anyType).Expr
}

// containerName is the name of the variable that holds x in the expression that [checker.looseIndex] builds.
// [allowMissing] knows the expression by it.
const containerName = "container"

// looseIndex checks x[i] where both have the type any. At run time, i is a position if x holds a
// list. Otherwise x must hold a map, and i is a key.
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
