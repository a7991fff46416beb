package check

import (
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

// isSlice reports whether x is a slice or a list literal, but not an array.
func isSlice(x operand) bool {
	_, literal := x.Expr.(*listLiteral)
	return literal || x.kind() == ir.KindSlice
}

// joinLists checks `x + y`, where at least one side is a list. The result has the type of x, or of
// y if x is a literal.
func (c *checker) joinLists(at diag.Range, x, y operand) operand {
	for _, side := range []operand{x, y} {
		if !isSlice(side) {
			c.errorf(side.at, "`+` joins a list only to a list, but %s is %s", side, c.describe(side)).
				Hintf("to add one value to a list, write it in brackets: [%s]", side)
			return invalid
		}
	}
	first, firstIsLiteral := x.Expr.(*listLiteral)
	second, secondIsLiteral := y.Expr.(*listLiteral)
	typed := x
	switch {
	case firstIsLiteral && secondIsLiteral && first.size+second.size > maxListValues:
		c.errorf(at, "this list has over %d values", maxListValues).Hintf("pass so many in as a parameter")
		return invalid
	case firstIsLiteral && secondIsLiteral:
		elems := slices.Concat(c.elements(first), c.elements(second))
		return value(at, &listLiteral{elems: elems, loops: joinedLoops(first, second), constant: first.constant && second.constant, size: first.size + second.size})
	case firstIsLiteral:
		typed = y
	}
	p := place{typ: typed.Type(), name: "a list that is joined to " + typed.String(), declared: true}
	return c.builtin(at, ir.FuncJoinLists, c.to(c.assign(x, p), p.typ), c.to(c.assign(y, p), p.typ))
}
