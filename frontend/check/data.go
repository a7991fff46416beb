package check

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// definitionOf checks the value of a const. If the const has a type and is not a plain constant,
// such as a number, the result is an [ir.Data].
func (c *checker) definitionOf(decl *syntax.Const) operand {
	if decl.Type == nil {
		return c.expr(decl.Value)
	}
	p := place{typ: c.typ(decl.Type), name: decl.Name.Value, declared: true}
	var x operand
	if decl.From != nil {
		x = c.listFromSheet(decl, p.typ)
	} else {
		x = c.exprFor(decl.Value, p)
	}
	if !x.ok() || isConstant(x) || isData(x) || ir.IsPlain(p.typ) && canExpand(x) {
		return x
	}
	if holdsLock(p.typ) {
		c.errorf(decl.Type.Span(), "a const cannot be %s, which holds a lock", c.describeType(p.typ))
		return invalid
	}
	if !c.isStatic(x) {
		return invalid
	}
	return value(x.at, &ir.Data{Node: c.node(x.at, p.typ), Table: &ir.DataTable{Name: decl.Name.Value, Value: c.to(x, p.typ).Expr}})
}

// isStatic reports whether x can be computed once, when the program starts, with no risk of an
// error. If not, it reports the part of x that is at fault.
func (c *checker) isStatic(x operand) bool {
	var fault ir.Expr
	ir.Walk(x.Expr, func(e ir.Expr) {
		if fault == nil && !isStaticStep(e) {
			fault = e
		}
	})
	if fault == nil {
		return true
	}
	at := x.at
	if fault.Base().Pos.End > 0 && fault.Base().Pos.File == x.Base().Pos.File {
		at = rangeIn(at, fault)
	}
	if call, ok := fault.(*ir.Builtin); ok && call.Func == ir.FuncStore && ir.IsConstant(call.Args[0]) {
		c.errorf(at, "%s does not fit in %s", fault.Base().Quote(), c.typeName(fault.Type()))
	} else {
		c.errorf(at, "a const must be known while generating, but %s is not known until the program runs", fault.Base().Quote()).
			Hintf("a const cannot use rules or Go code, or do what may fail; for such a value, write a rule")
	}
	return false
}

// isStaticStep reports whether the operator of e may be part of an [ir.DataTable].
func isStaticStep(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Global, *ir.Call, *ir.Matches:
		return false
	case *ir.Convert:
		if ir.KindOf(e.Typ) == ir.KindInterface && ir.KindOf(e.X.Type()) == ir.KindPointer {
			return false // a copy of the interface would share what the pointer points to
		}
		return ir.IsConstant(e.X) || !ir.CanFail(e)
	case *ir.Builtin:
		if number, ok := e.Args[0].(*ir.Const); ok && e.Func == ir.FuncStore {
			return ir.ForeignOf(e.Typ).Holds(number.Rat())
		}
	}
	return !ir.CanFail(e)
}

func isData(x operand) bool { return is[*ir.Data](x.Expr) }

// writtenValue returns the expression that the source gives for e, if e is a const with a type or a
// field of one, at any depth. Otherwise it returns nil.
func writtenValue(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Data:
		return e.Table.Value
	case *ir.Field:
		owner := writtenValue(e.X)
		if is[*ir.Data](owner) {
			owner = writtenValue(owner)
		}
		if record, ok := owner.(*ir.Record); ok {
			if i := slices.IndexFunc(record.Fields, func(f ir.FieldValue) bool { return f.Field == e.Field }); i >= 0 {
				return record.Fields[i].Value
			}
		}
	}
	return nil
}

// asWritten returns x as a list literal, if x is a const with a type (or a field of one) that lists
// plain constants. `in` makes a lookup of such a literal. Any other x is returned as it is.
func (c *checker) asWritten(x operand) operand {
	list, ok := writtenValue(x.Expr).(*ir.List)
	if !ok || x.kind() != ir.KindSlice || len(list.Elems) == 0 || !ir.IsPlain(ir.Elem(list.Typ)) {
		return x
	}
	if c.written[list] == nil {
		literal := &listLiteral{name: ir.Words(x.Base().Text), constant: true, size: len(list.Elems)}
		for _, element := range list.Elems {
			var unit types.Type
			if long, ok := element.(*ir.Convert); ok { // an int of over 32 bits
				element, unit = long.X, namedScalar(long.Typ)
			}
			if !ir.IsConstant(element) {
				return x
			}
			literal.elems = append(literal.elems, operand{Expr: element, at: x.at, unit: unit, label: "each value in " + x.Base().Text})
		}
		c.written[list] = literal
	}
	return value(x.at, c.written[list])
}
