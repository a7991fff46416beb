package check

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

// joinedLoops returns, for each element of the list literal first + second, the `for` loop that
// repeats it, or nil for a plain element. The result is nil if neither list has a loop.
func joinedLoops(first, second *listLiteral) []*ir.Fold {
	if first.loops == nil && second.loops == nil {
		return nil
	}
	loops := make([]*ir.Fold, len(first.elems)+len(second.elems))
	copy(loops, first.loops)
	copy(loops[len(first.elems):], second.loops)
	return loops
}

// withLoops returns the expression for the literal list, given built, which holds its elements
// converted to their final type. That is built itself, unless some elements have `for` loops. Then
// it is the concatenation, in order, of those loops and the plain elements.
func (c *checker) withLoops(at diag.Range, list *listLiteral, built *ir.List) operand {
	if list.loops == nil {
		return value(at, built)
	}
	if ir.KindOf(built.Typ) == ir.KindArray {
		c.errorf(at, "a list with `for` may have any length, so it cannot be %s", c.describeType(built.Typ))
		return invalid
	}
	if !c.typeStarts(list, ir.Elem(built.Typ)) {
		return invalid
	}
	var parts []ir.Expr
	for i, loop := range list.loops {
		switch {
		case loop != nil:
			loop.Value, loop.Typ = built.Elems[i], built.Typ
			parts = append(parts, loop)
		case i == 0 || list.loops[i-1] != nil:
			parts = append(parts, &ir.List{Node: built.Node, Elems: []ir.Expr{built.Elems[i]}})
		default:
			written := parts[len(parts)-1].(*ir.List)
			written.Elems = append(written.Elems, built.Elems[i])
		}
	}
	joined := value(at, parts[0])
	for _, part := range parts[1:] {
		joined = c.builtin(at, ir.FuncJoinLists, joined, value(at, part))
	}
	return joined
}

// partsOfMap completes e, a call of keys or values on the map m, by setting its type and form. It
// reports an error if the keys of m have no order.
func (c *checker) partsOfMap(at diag.Range, e *ir.Builtin, m operand) operand {
	t := m.Type().Underlying().(*types.Map)
	switch kind := ir.KindOf(t.Key()); {
	case kind == ir.KindDate, kind == ir.KindDecimal:
		e.Form = &e.Func.Entry().Forms[1]
	case kind == ir.KindTime:
		e.Form = &e.Func.Entry().Forms[2]
	case !kind.IsInteger() && !slices.Contains([]ir.Kind{ir.KindString, ir.KindDuration}, kind):
		c.errorf(m.at, "%s goes in the order of the keys, so each must be text, a whole number, a decimal, a duration, a time or a date, but a key of %s is %s", e.Func, m, c.describeType(t.Key()))
		return invalid
	}
	e.Typ = types.NewSlice(t.Elem())
	if e.Func == ir.FuncKeys {
		e.Typ = types.NewSlice(t.Key())
	}
	if !c.spellable(at, e.Typ) {
		return invalid
	}
	return value(at, e)
}
