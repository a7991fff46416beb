package probe

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// A checker rewrites one variant so that reading a missing fact fails. The runtime's package missing
// knows missing scalars by their addresses, so the rewritten code keeps to three rules:
//
//   - A scalar is read through missing.Scalar: o.Debt becomes *Scalar(facts, &o.Debt).
//   - A struct or array is never copied unnoticed. Parameters, lets, results and the branches of a choice
//     hold it by pointer, and a new list, map or record is given the marks of its parts (see copies.go).
//   - Every other use of a value, such as a comparison or a call of Go, counts as reading all of the
//     value. This is the default, so a new kind of ir node cannot take a missing fact for zero.
type checker struct {
	*Variant
	pointers  map[*ir.Var]*ir.Var // for each variable that is now held by pointer, the pointer
	wholeRead []types.Type        // the types of the values that count as read in full
}

func newChecker(v *Variant) *checker { return &checker{Variant: v, pointers: map[*ir.Var]*ir.Var{}} }

// checkDecl rewrites the variant's signature and expressions. isMain says that the arguments come
// straight from the input, so that a scalar argument may be missing too.
func (c *checker) checkDecl(isMain bool) {
	signature := c.Decl.Sig()
	signature.Params = slices.Clone(signature.Params)
	for i, param := range signature.Params {
		if isCompound(param.Type) || isMain && isScalar(param.Type) {
			signature.Params[i] = c.holdByPointer(param)
		}
	}
	ir.Roots(c.Decl, func(root *ir.Expr) { *root = c.rewrite(*root, false) })

	var results []*ir.Expr
	switch decl := c.Decl.(type) {
	case *ir.Rule:
		results = append(results, &decl.Body)
	case *ir.RuleSet:
		for _, let := range decl.Lets {
			let.Value = c.pass(let.Value, let.Value.Type())
		}
		for _, clause := range decl.Clauses {
			if decl.Mode == ir.ModeAny { // comparing two results reads all of both
				clause.Then = c.complete(clause.Then)
			}
			results = append(results, &clause.Then)
		}
		if decl.Otherwise != nil {
			results = append(results, &decl.Otherwise)
		}
	}
	for _, result := range results {
		*result = c.pass(*result, signature.Result)
	}
	if isCompound(signature.Result) {
		signature.Result = types.NewPointer(signature.Result)
	}
}

// holdByPointer returns the pointer variable that stands for v from now on.
func (c *checker) holdByPointer(v *ir.Var) *ir.Var {
	c.pointers[v] = &ir.Var{Pos: v.Pos, Name: v.Name, Type: types.NewPointer(v.Type)}
	return c.pointers[v]
}

// rewrite returns e with its reads checked. optional says that e is on the path to the left of a `??`,
// where a missing fact selects the fallback and is no error.
func (c *checker) rewrite(e ir.Expr, optional bool) ir.Expr {
	switch node := e.(type) {
	case *ir.IsNil:
		e = withScalarTest(node)
	case *ir.Not:
		if test, ok := node.X.(*ir.IsNil); ok {
			if node.X = withScalarTest(test); node.X != test { // an explanation must name the scalar, not the pointer
				node.Text = strings.TrimSuffix(node.X.Base().Text, "== nil") + "!= nil"
			}
		}
	case *ir.Bind:
		if isCompound(node.Var.Type) {
			node.Var = c.holdByPointer(node.Var)
		}
	case *ir.Fold:
		if node.Previous != nil && isCompound(node.Previous.Type) {
			node.Previous = c.holdByPointer(node.Previous)
		}
	}
	c.rewriteOperands(e, optional)
	read := c.trackCopies(e)
	switch t := e.Type(); {
	case t == nil:
	case isScalar(t) && c.mayBeMarked(e):
		return deref(c.checkScalar(pointerTo(read), optional))
	case isListOfScalars(t) && isStored(e):
		return c.fallible(read, t, "Scalars", read)
	}
	return read
}

// withScalarTest extends test to the scalar that [ir.IsNil.Beyond] leads to, if there is one. For `o.Customer.Age == nil`,
// it returns `o.Customer == nil or (&o.Customer.Age == nil ?? true)`, whose fallback a missing age selects.
func withScalarTest(test *ir.IsNil) ir.Expr {
	if ir.KindOf(test.X.Type()) != ir.KindPointer || test.Beyond == nil || !isScalar(test.Beyond[len(test.Beyond)-1].Type()) {
		return test
	}
	scalar := deref(ir.Clone(test.X, nil))
	for _, field := range test.Beyond {
		node := ir.Node{Pos: test.Pos, Text: scalar.Base().Text + "." + field.Name(), Typ: field.Type()}
		scalar = &ir.Field{Node: node, X: scalar, Field: field}
	}
	node := ir.Node{Pos: test.Pos, Text: scalar.Base().Text + " == nil", Typ: ir.Bool}
	isMissing := &ir.Coalesce{Node: node, X: &ir.IsNil{Node: node, X: pointerTo(scalar)}, Fallback: boolean(test.Pos, true)}
	return &ir.Logical{Node: node, Op: token.LOR, Terms: []ir.Expr{&ir.IsNil{Node: test.Node, X: test.X, OnPath: true}, isMissing}}
}

// mayBeMarked reports whether the scalar e is read from a place that the input may have left out.
func (c *checker) mayBeMarked(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Ref:
		return c.pointers[e.Var] != nil
	case *ir.Field, *ir.Index:
		return true
	}
	return false
}

// rewriteOperands rewrites the operands of e in place. optional is as for [checker.rewrite].
func (c *checker) rewriteOperands(e ir.Expr, optional bool) {
	var onPath *ir.Expr   // the operand that continues the path to the left of a `??`
	var readPart *ir.Expr // the list operand of which e reads at most one element
	var unread map[*ir.Expr]bool
	switch e := e.(type) {
	case *ir.Record:
		unread = copiedScalars(e)
	case *ir.Coalesce:
		onPath, optional = &e.X, true
	case *ir.Index:
		onPath, readPart = &e.X, &e.X
	case *ir.Field, *ir.Lookup, *ir.NonNil, *ir.Deref, *ir.Address, *ir.Convert, *ir.Call, *ir.Method:
		onPath = operandsOf(e)[0]
	case *ir.IsNil:
		onPath, readPart = &e.X, &e.X
	case *ir.Builtin:
		if e.Func == ir.FuncLen {
			readPart = &e.Args[0]
		} else if e.Func == ir.FuncDecimal {
			onPath = &e.Args[0]
		}
	}
	ir.Children(e, func(operand *ir.Expr) {
		if operand == readPart && isListOfScalars((*operand).Type()) || unread[operand] {
			c.rewriteOperands(*operand, optional && operand == onPath)
			*operand = c.trackCopies(*operand)
		} else {
			*operand = c.rewrite(*operand, optional && operand == onPath)
		}
	})
}

// copiedScalars returns the operands of e that a record copy takes over unchanged and that are scalars.
// Copying does not read them: [checker.literal] marks those that are missing in the new record too.
func copiedScalars(e *ir.Record) map[*ir.Expr]bool {
	operands := map[*ir.Expr]bool{}
	for i, field := range e.Fields {
		_, unchanged := field.Value.(*ir.Field)
		t := field.Field.Type()
		operands[&e.Fields[i].Value] = field.Copied && unchanged && e.Rest == nil && isScalar(t) && types.Identical(field.Value.Type(), t)
	}
	return operands
}

// checkScalar returns pointer wrapped in a call of missing.Scalar, which fails if the input left
// out the scalar that it points to. If optional is set, a missing scalar selects the fallback of
// the enclosing `??` instead.
func (c *checker) checkScalar(pointer ir.Expr, optional bool) ir.Expr {
	checked := c.fallible(pointer, pointer.Type(), "Scalar", pointer, boolean(pointer.Base().Pos, optional))
	if optional {
		return &ir.NonNil{Node: *pointer.Base(), X: checked, Optional: true}
	}
	return checked
}

// complete returns e with a check that nothing inside its value is missing.
func (c *checker) complete(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Nil, *ir.Global, *ir.Data, *ir.Method: // these hold no fact of the input
		return e
	case *ir.Record, *ir.List, *ir.Map, *ir.Address: // only their operands can lack something
		c.completeOperands(e)
		return e
	}
	switch ir.KindOf(e.Type()) {
	case ir.KindStruct, ir.KindArray, ir.KindSlice, ir.KindMap, ir.KindPointer:
		if !isScalar(e.Type()) { // a scalar was checked when it was read
			c.wholeRead = append(c.wholeRead, e.Type())
			return deref(c.fallible(e, types.NewPointer(e.Type()), "Complete", pointerTo(e)))
		}
	}
	return e
}

func (c *checker) completeOperands(e ir.Expr) {
	ir.Children(e, func(operand *ir.Expr) { *operand = c.complete(*operand) })
}

// call calls a function of package missing that takes the facts and then args, and returns a result of type t.
// The call has the position and text of at.
func (c *checker) call(at ir.Expr, t types.Type, function string, args ...ir.Expr) *ir.Call {
	args = append([]ir.Expr{ref(at.Base().Pos, c.facts)}, args...)
	return Call(nodeOf(at, t), c.options.Runtime+"/missing", function, args...)
}

// fallible is [checker.call] for a function that also returns an error.
func (c *checker) fallible(at ir.Expr, t types.Type, function string, args ...ir.Expr) ir.Expr {
	call := c.call(at, t, function, args...)
	call.Fallible = true
	return call
}

// isStored reports whether e reads a value from a variable, field, element or pointer.
func isStored(e ir.Expr) bool {
	switch e.(type) {
	case *ir.Ref, *ir.Field, *ir.Index, *ir.Lookup, *ir.Deref:
		return true
	}
	return false
}

// isScalar reports whether a value of type t is given or missing as a whole. It must agree with
// the runtime's record.IsScalar.
func isScalar(t types.Type) bool {
	switch kind := ir.KindOf(t); kind {
	case ir.KindArray:
		return isScalar(ir.Elem(t))
	case ir.KindStruct:
		return ir.HasMethod(t, "UnmarshalText")
	default:
		return kind.IsNumber() || slices.Contains([]ir.Kind{ir.KindBool, ir.KindString, ir.KindDuration, ir.KindTime, ir.KindDate}, kind)
	}
}

// isCompound reports whether t is a struct or array whose parts can be missing one by one.
func isCompound(t types.Type) bool {
	return (ir.KindOf(t) == ir.KindStruct || ir.KindOf(t) == ir.KindArray) && !isScalar(t)
}

func isListOfScalars(t types.Type) bool { return ir.KindOf(t) == ir.KindSlice && isScalar(ir.Elem(t)) }
