package check

import (
	"go/types"
	"math/big"
	"slices"
	"strconv"
	"strings"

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

// isFromLoose reports whether x is a number that was computed from values of type any.
func (c *checker) isFromLoose(x operand) bool {
	return x.kind() == ir.KindReal && c.comesFrom(x.Expr, isLooseNumber)
}

// addsDigits reports whether e is a product, a ratio or a power that may have many more significant digits
// than its operands. A product with an integer, such as x * 2, does not count, and nor does x / 100.
func addsDigits(e ir.Expr) bool {
	arith, ok := e.(*ir.Arith)
	return ok && (arith.Op == ir.Mul && !isIntegerFactor(arith.X) && !isIntegerFactor(arith.Y) || isRatioOrPower(e))
}

// isRatioOrPower reports whether e is a power, or a division by anything but a constant such as 10 or 1000.
func isRatioOrPower(e ir.Expr) bool {
	arith, ok := e.(*ir.Arith)
	if !ok || arith.Op != ir.Quo {
		return ok && arith.Op == ir.Pow
	}
	divisor, isConstant := arith.Y.(*ir.Const)
	return !isConstant || strings.TrimRight(divisor.Rat().RatString(), "0") != "1"
}

// isIntegerFactor reports whether the number e is a whole constant, or was converted from an integer.
func isIntegerFactor(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Const:
		return e.Rat().IsInt()
	case *ir.Convert:
		return isIntegerFactor(e.X)
	}
	return ir.KindOf(e.Type()).IsInteger()
}

// mayBeLongInteger reports whether x is a number, other than a constant, that may be an integer with
// more digits than a float64 holds. What is computed from a float is taken for a measurement instead.
func (c *checker) mayBeLongInteger(x operand) bool {
	if ref, ok := x.Expr.(*ir.Ref); ok && x.kind().IsNumber() && c.listed[ref.Var] != nil {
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
// decimal(…) or rounding to places. A literal such as 1.5, or a / 2, does not count, unless a float64 would change its digits.
func isDeclaredDecimal(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Const:
		return ir.KindOf(e.Typ) == ir.KindDecimal && outgrowsFloat(e.Rat())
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

// outgrowsFloat reports whether the digits of number end, but the nearest float64 neither is that number nor prints as it.
func outgrowsFloat(number *big.Rat) bool {
	_, ends := number.FloatPrec()
	nearest, isExact := number.Float64()
	printed, isFinite := new(big.Rat).SetString(strconv.FormatFloat(nearest, 'e', -1, 64))
	return ends && !isExact && (!isFinite || printed.Cmp(number) != 0)
}
