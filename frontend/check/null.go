package check

import (
	"go/types"

	"github.com/rulegen/rulegen/ir"
)

// Rules treat a sql.Null… like a pointer: it stands for its value if it is valid, and is missing
// otherwise.

func isNull(t types.Type) bool { return t != nil && ir.NullValue(t) != nil }

func canBeMissing(t types.Type) bool { return isNull(t) || ir.KindOf(t) == ir.KindPointer }

// valid returns the value inside x, which has a type such as sql.NullInt64, with a run-time check
// that its Valid field is true.
func (c *checker) valid(x operand) operand {
	field := ir.NullValue(x.Type())
	held := value(x.at, &ir.Field{Node: c.node(x.at, field.Type()), X: c.nonNil(x).Expr, Field: field})
	held.Base().Text = x.Base().Text
	return held
}

// assignMissing converts between two types that can both be missing, such as *int and
// sql.NullInt64. A missing x stays missing.
func (c *checker) assignMissing(x operand, p place) operand {
	return c.share(x.at, x, func(read func() operand) operand {
		held := read()
		// An interface gets a pointer to a struct, list or map as it is, since methods such as the MarshalJSON of a *big.Int need it.
		if ir.KindOf(p.typ) != ir.KindInterface || held.kind() != ir.KindPointer || ir.IsPlain(ir.Elem(held.Type())) || canBeMissing(ir.Elem(held.Type())) {
			held = c.follow(held)
		}
		if isLoose(held) && isNull(p.typ) {
			held = c.assign(held, p.holding(ir.NullValue(p.typ).Type()))
		} else if isLoose(held) {
			held = c.assign(held, p.holding(ir.Elem(p.typ)))
		}
		absent, present := c.assign(value(x.at, &nilLiteral{}), p), c.assign(held, p)
		if !absent.ok() || !present.ok() {
			return invalid
		}
		return value(x.at, &ir.Cond{Node: c.node(x.at, p.typ), If: c.isNil(x.at, read()).Expr, Then: absent.Expr, Else: present.Expr})
	})
}

// assignNull converts x, which is nil or a plain value, for a place whose type is a sql.Null….
func (c *checker) assignNull(x operand, p place) operand {
	null := &ir.Record{Node: c.node(x.at, p.typ)}
	if _, isNil := x.Expr.(*nilLiteral); !isNil {
		fields := p.typ.Underlying().(*types.Struct)
		x = c.assign(x, p.holding(fields.Field(0).Type()))
		if !x.ok() {
			return invalid
		}
		null.Fields = []ir.FieldValue{{Field: fields.Field(0), Value: x.Expr}, {Field: fields.Field(1), Value: c.boolConstant(x.at, true).Expr}}
	}
	return value(x.at, null)
}

// assignAcross handles the cases of [checker.assign] in which x is a loose value, or x or the place
// is a sql.Null…. ok is false for all other cases.
func (c *checker) assignAcross(x operand, p place) (_ operand, ok bool) {
	switch x.Expr.(type) {
	case *recordLiteral, *untypedLet:
		return invalid, false
	}
	switch typed := !isUntyped(x); {
	case ir.KindOf(p.typ) == ir.KindInterface, typed && types.AssignableTo(x.Type(), p.typ):
	case isLoose(x):
		return c.assignLoose(x, p), true
	case x.kind() == ir.KindPointer && types.Identical(ir.Elem(x.Type()), p.typ):
		if isNull(p.typ) {
			return c.deref(x), true
		}
	case typed && ir.KindOf(p.typ) == ir.KindPointer && types.Identical(x.Type(), ir.Elem(p.typ)):
	case typed && canBeMissing(x.Type()) && canBeMissing(p.typ) && (isNull(x.Type()) || isNull(p.typ)):
		return c.assignMissing(x, p), true
	case isNull(x.Type()):
		return c.assign(c.valid(x), p), true
	case isNull(p.typ):
		return c.assignNull(x, p), true
	}
	return invalid, false
}
