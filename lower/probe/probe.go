// Package probe instruments rules: it makes them report what they do as they run.
//
// For a failed test, [Condition] makes an `expect` report the values that it compares.
//
// For `rulegen run`, `diff`, the page, traces and services, [Variants] makes instrumented copies of rules, which lowering
// emits beside the plain functions. A variant takes a recorder as a parameter and passes it to the variants
// that it calls, so nothing is global, and the plain functions do not change. With [Options.Steps],
//
//	rule Adult(age int) bool = age >= 18
//
// gets a variant that amounts to
//
//	func Prefix_Adult(r *trace.Recorder, age int) (bool, error) {
//		trace.Try(r, "Adult", "a.rules", 1)
//		trace.Clause(r, "age >= 18")
//		trace.See(r, "age", age)
//		if age >= 18 {
//			trace.Hold(r)
//		}
//		return age >= 18, nil
//	}
//
// [Options.Missing] adds checks that fail the read of a fact that the input left out.
package probe

import (
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// Condition rewrites the bool expression cond in place, replacing each value that it tests by wrap of that value.
// In `a > 1 and not b`, wrap gets a, 1 and b: the operands of a comparison, and any other term as a whole.
// wrap must return an expression with the same type and value. Nothing is evaluated twice.
func Condition(cond ir.Expr, wrap func(ir.Expr) ir.Expr) ir.Expr {
	switch e := cond.(type) {
	case *ir.Const:
	case *ir.Logical, *ir.Not:
		_, isChain := e.(*ir.Logical)
		ir.Children(e, func(term *ir.Expr) {
			// For `o.Customer.Age == nil`, the whole of o and of o.Customer would bury the age.
			if test, ok := (*term).(*ir.IsNil); !ok || !test.OnPath || !isChain {
				*term = Condition(*term, wrap)
			}
		})
	default:
		operands := Operands(e)
		if len(operands) == 0 || ir.KindOf(e.Type()) != ir.KindBool {
			return wrap(e)
		}
		ir.Children(e, func(child *ir.Expr) {
			if slices.Contains(operands, *child) {
				*child = operand(*child, wrap)
			}
		})
	}
	return cond
}

// operand wraps the operand e of a comparison. If the checker converted e to a basic type, the value before
// the conversion is wrapped instead, so that it is shown by its constant's name, and without rounding.
func operand(e ir.Expr, wrap func(ir.Expr) ir.Expr) ir.Expr {
	if convert, ok := e.(*ir.Convert); ok {
		if _, basic := types.Unalias(convert.Typ).(*types.Basic); basic && convert.X.Base().Text == convert.Text && ir.KindOf(convert.X.Type()) != ir.KindSlice {
			convert.X = operand(convert.X, wrap)
			return convert
		}
	}
	return wrap(e)
}

// Call returns a call of the named function of the package at path. The call takes its position, text and
// result type from at. The function may be generic, and has no error result unless the caller sets Fallible.
func Call(at ir.Node, path, name string, args ...ir.Expr) *ir.Call {
	return callIn(types.NewPackage(path, path[strings.LastIndex(path, "/")+1:]), at, name, args...)
}

// callIn is [Call] for a function of pkg, whose name may differ from the last element of its path.
func callIn(pkg *types.Package, at ir.Node, name string, args ...ir.Expr) *ir.Call {
	params := make([]*types.Var, len(args))
	for i, arg := range args {
		params[i] = types.NewParam(0, nil, "", arg.Type())
	}
	result := types.NewTuple(types.NewParam(0, nil, "", at.Typ))
	signature := types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), result, false)
	function := &ir.Global{Node: ir.Node{Pos: at.Pos, Text: name, Typ: signature}, Object: types.NewFunc(0, pkg, name, signature)}
	return &ir.Call{Node: at, Func: function, Args: args}
}

// Value returns the call name(args…, value) of a generic function that returns its last argument. in is the package
// that the call is generated into. Go is left to infer the type argument where it can, because the type may be private
// to another package. For a literal, Go would infer the default type, so the type argument is written out.
// If the literal's type cannot be named, or the literal is nil, Value returns value unchanged.
func Value(in *types.Package, value ir.Expr, path, name string, args ...ir.Expr) ir.Expr {
	at := *value.Base()
	call := Call(at, path, name, append(args, value)...)
	_, isNil := value.(*ir.Nil)
	_, isBasic := types.Unalias(at.Typ).(*types.Basic)
	c, isConst := value.(*ir.Const)
	named, isNamed := types.Unalias(at.Typ).(*types.Named)
	switch {
	case isConst && c.Object != nil && types.Identical(c.Object.Type(), at.Typ), ir.KindOf(at.Typ) == ir.KindDecimal:
	case isNil, isConst && isNamed && !ir.CanName(in, named.Obj()):
		return value
	case isConst, isBasic:
		call.Func.(*ir.Global).TypeArgs = []types.Type{at.Typ}
	}
	return call
}

// Text returns a string constant that does not come from the source, for use as an argument of a [Call].
func Text(pos ir.Pos, text string) *ir.Const {
	return &ir.Const{Node: ir.Node{Pos: pos, Text: strconv.Quote(text), Typ: ir.String}, Value: constant.MakeString(text)}
}

// Operands returns the values that explain the outcome of the condition e: the two sides of a
// comparison, or what is tested by `in`, `matches` and the like. It looks through [ir.Not].
func Operands(e ir.Expr) []ir.Expr {
	if call, ok := e.(*ir.Builtin); ok && call.ReadValues() != nil {
		return call.ReadValues()
	}
	switch e := e.(type) {
	case *ir.Not:
		return Operands(e.X)
	case *ir.Bind:
		return []ir.Expr{e.Value}
	case *ir.InMap:
		return []ir.Expr{e.Key}
	case *ir.Compare, *ir.Equal, *ir.IsNil, *ir.InSet, *ir.InRange, *ir.InSlice, *ir.Matches, *ir.Builtin:
		var operands []ir.Expr
		ir.Children(e, func(child *ir.Expr) { operands = append(operands, *child) })
		return operands
	}
	return nil
}
