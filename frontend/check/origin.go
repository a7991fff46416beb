package check

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
)

// comesFrom reports whether isSource holds for any subexpression of e. It also looks into the
// definitions of the lets and variables that e uses.
func (c *checker) comesFrom(e ir.Expr, isSource func(ir.Expr) bool) bool {
	seen := map[ir.Expr]bool{}
	var leadsToSource func(ir.Expr) bool
	leadsToSource = func(e ir.Expr) bool {
		origin := c.originOf(e)
		if origin == nil {
			return isSource(e)
		}
		first := !seen[origin]
		seen[origin] = true
		return first && ir.Contains(origin, leadsToSource)
	}
	return ir.Contains(e, leadsToSource)
}

// originOf returns the expression that defines the let or variable e, or nil. For a loop variable
// it returns the list.
func (c *checker) originOf(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.LetRef:
		return e.Let.Value
	case *ir.Ref:
		if define := c.defines[e.Var]; define != nil {
			return define.Value
		}
		return c.origins[e.Var]
	}
	return nil
}

// isLooseNumber reports whether e converts a value of type any to a number. Unlike a float, such a
// number may be an exact integer.
func isLooseNumber(e ir.Expr) bool {
	read, ok := e.(*ir.Builtin)
	return ok && read.Func.IsLooseNumber()
}

// addsDigits reports whether e is a product, a ratio or a power, which may have many more digits than its operands.
func addsDigits(e ir.Expr) bool {
	arith, ok := e.(*ir.Arith)
	return ok && (arith.Op == ir.Mul || arith.Op == ir.Quo || arith.Op == ir.Pow)
}

// mayBeLongInteger reports whether x is a number, other than a constant, that may be an integer with
// more digits than a float64 holds. What is computed from a float is taken for a measurement instead.
func (c *checker) mayBeLongInteger(x operand) bool {
	if ref, ok := x.Expr.(*ir.Ref); ok && c.listed[ref.Var] != nil {
		return slices.ContainsFunc(c.listed[ref.Var], c.mayBeLongInteger)
	}
	switch {
	case !x.kind().IsNumber() || x.constant() != nil:
		return false
	case x.kind().IsInteger():
		_, most := ir.Bits(x.Type())
		return most > 32
	}
	return x.kind() == ir.KindDecimal || !c.comesFrom(x.Expr, func(e ir.Expr) bool { return ir.KindOf(e.Type()) == ir.KindFloat })
}

// isDeclaredDecimal reports whether e yields decimals by the author's choice: from a declared type,
// decimal(…) or rounding to places. A literal such as 1.5, or a / 2, does not count.
func isDeclaredDecimal(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Ref, *ir.Global, *ir.Field, *ir.Call, *ir.CallRule:
		return holdsDecimals(e.Type(), map[types.Type]bool{})
	case *ir.Builtin:
		return e.Func == ir.FuncDecimal || e.Func == ir.FuncAllocate || e.Func.Entry().KeepsName && len(e.Args) == 2 // rounded to places
	}
	return false
}

func holdsDecimals(t types.Type, seen map[types.Type]bool) bool {
	kind := ir.KindOf(t)
	if (isList(kind) || kind == ir.KindPointer || kind == ir.KindMap) && !seen[t] {
		seen[t] = true
		return holdsDecimals(ir.Elem(t), seen)
	}
	return kind == ir.KindDecimal
}
