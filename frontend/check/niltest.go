package check

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// compareWithNil checks `x == nil` and `x != nil`.
func (c *checker) compareWithNil(at diag.Range, op token.Token, x operand) operand {
	if !isEquality(op) {
		c.errorf(at, "nil is neither less nor greater than anything").Hintf("use == nil or != nil")
		return invalid
	}
	if test := c.isNil(at, x); test.ok() && op == token.EQL {
		return test
	} else if test.ok() {
		return c.isNotNil(at, test)
	}
	d := c.errorf(x.at, "%s is %s, which is never nil", x, c.describe(x))
	switch x.kind() {
	case ir.KindString:
		d.Hintf(`to test for empty text, compare it with ""`)
	case ir.KindTime:
		d.Hintf("to test for a time that was never set, write %s.IsZero()", x)
	}
	return invalid
}

// isNil builds the test that x is missing: either x is nil, or a step of its path is nil, absent or
// out of range. If x is never missing, the result is invalid, and the caller reports the error.
func (c *checker) isNil(at diag.Range, x operand) operand {
	nilable := canBeNil(x.Type()) || isNull(x.Type())
	test := &ir.IsNil{Node: c.node(at, ir.Bool), X: x.Expr}
	if x.Type() == errorType {
		// A nil error means success, so `o.Validate() == nil` must not hold for a missing o.
		return value(at, test)
	}
	if pointers, ok := pointersOnPath(x.Expr); ok {
		// For a parameter o, `o.Country == nil` could only mean `o == nil`, and is surely a mistake.
		if !nilable && (len(pointers) == 0 || len(pointers) == 1 && is[*ir.Ref](pointers[0])) {
			return invalid
		}
		var terms []operand
		for _, pointer := range pointers {
			node := ir.Node{Pos: test.Pos, Text: pointer.Base().Text + " == nil", Typ: ir.Bool}
			terms = append(terms, value(at, &ir.IsNil{Node: node, X: ir.Clone(pointer, nil), OnPath: true}))
		}
		if nilable {
			terms = append(terms, value(at, test))
		} else {
			terms[len(terms)-1].Expr.(*ir.IsNil).Beyond = fieldsAfterLastPointer(x.Expr)
		}
		return c.join(at, syntax.OpOr, terms...)
	}
	switch covered := allowMissing(x.Expr); {
	case !covered && !nilable:
		return invalid
	case !covered:
		return value(at, test)
	case !nilable:
		test.X = c.address(x).Expr // never nil, so that only the path decides
	}
	return value(at, &ir.Coalesce{Node: c.node(at, ir.Bool), X: test, Fallback: c.boolConstant(at, true).Expr})
}

// isNotNil negates the result of [checker.isNil]. It makes `o != nil and o.Customer != nil` of
// `o == nil or o.Customer == nil`, because the optimizer learns from the terms of an `and`.
func (c *checker) isNotNil(at diag.Range, isNil operand) operand {
	var terms []operand
	for _, term := range ir.Terms(isNil.Expr, token.LOR) {
		if path, added := strings.CutSuffix(term.Base().Text, " == nil"); added {
			term.Base().Text = path + " != nil"
		}
		terms = append(terms, value(at, &ir.Not{Node: *term.Base(), X: term}))
	}
	return c.join(at, syntax.OpAnd, terms...)
}

// maxPathToSplit is the most nodes in a path that [pointersOnPath] accepts. The tests of a path
// repeat its beginning, so their size grows with the square of its length.
const maxPathToSplit = 24

// pointersOnPath returns the values that must not be nil for path to be read, from left to right:
// o and o.Customer for o.Customer.Address. ok is false unless path is a variable or let followed
// by fields. Testing these values one by one, as a person would, tells the index and the
// optimizer that later reads of the path are safe.
func pointersOnPath(path ir.Expr) (pointers []ir.Expr, ok bool) {
	for range maxPathToSplit {
		switch step := path.(type) {
		case *ir.Ref, *ir.LetRef:
			slices.Reverse(pointers)
			return pointers, true
		case *ir.NonNil:
			pointers, path = append(pointers, step.X), step.X
		case *ir.Field:
			path = step.X
		case *ir.Deref:
			path = step.X
		default:
			return nil, false
		}
	}
	return nil, false
}

// fieldsAfterLastPointer returns the fields that end path: Address and Zip for o.Customer.Address.Zip,
// if Customer is a pointer and Address is not.
func fieldsAfterLastPointer(path ir.Expr) (fields []*types.Var) {
	for field, ok := path.(*ir.Field); ok; field, ok = field.X.(*ir.Field) {
		fields = append(fields, field.Field)
	}
	slices.Reverse(fields)
	return fields
}

func is[T ir.Expr](e ir.Expr) bool {
	_, ok := e.(T)
	return ok
}
