// Package probe instruments rules: it makes them report what they do as they run.
//
// For a failed test, [Condition] makes an `expect` report the values that it compares.
//
// For `rulegen run`, `diff` and the page, [Variants] makes instrumented copies of rules, which lowering
// emits beside the plain functions. A variant takes a recorder as a parameter and passes it to the variants
// that it calls, so nothing is global, and the plain functions do not change. With [Options.Steps],
//
//	rule Adult(age int) bool = age >= 18
//
// gets a variant that amounts to
//
//	func Prefix_Adult(r *trace.Recorder, age int) (bool, error) {
//		return trace.Try(r, "Adult", "a.rules", 1) &&
//			trace.Clause(r, "age >= 18") && trace.See(r, "age", age) >= 18 && trace.Hold(r), nil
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

// Condition replaces, in place, each value that the condition cond tests by what wrap returns for
// it, which must have the same type and value. Nothing is evaluated twice.
// A term that is no comparison is itself the value.
func Condition(cond ir.Expr, wrap func(ir.Expr) ir.Expr) ir.Expr {
	switch e := cond.(type) {
	case *ir.Const:
	case *ir.Logical, *ir.Not:
		ir.Children(e, func(term *ir.Expr) { *term = Condition(*term, wrap) })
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

// operand looks under a conversion that would lose a type's names, or a value's exactness.
func operand(e ir.Expr, wrap func(ir.Expr) ir.Expr) ir.Expr {
	if convert, ok := e.(*ir.Convert); ok {
		if _, basic := types.Unalias(convert.Typ).(*types.Basic); basic && convert.X.Base().Text == convert.Text && ir.KindOf(convert.X.Type()) != ir.KindSlice {
			convert.X = operand(convert.X, wrap)
			return convert
		}
	}
	return wrap(e)
}

// Call returns a call of the named function of the package at path, which stands where at
// does and has its type. The function has no error result.
func Call(at ir.Node, path, name string, args ...ir.Expr) *ir.Call {
	params := make([]*types.Var, len(args))
	for i, arg := range args {
		params[i] = types.NewParam(0, nil, "", arg.Type())
	}
	result := types.NewTuple(types.NewParam(0, nil, "", at.Typ))
	signature := types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), result, false)
	pkg := types.NewPackage(path, path[strings.LastIndex(path, "/")+1:])
	function := &ir.Global{Node: ir.Node{Pos: at.Pos, Text: name, Typ: signature}, Object: types.NewFunc(0, pkg, name, signature)}
	return &ir.Call{Node: at, Func: function, Args: args}
}

// Value returns value passed, after args, through a generic function that returns it.
// Go infers the type, which may be private to another package. Only where it would take a
// literal for another type is that written, or, if it cannot be, the literal left alone.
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

// Text returns a string constant that was not written, such as an argument of a [Call].
func Text(pos ir.Pos, text string) *ir.Const {
	return &ir.Const{Node: ir.Node{Pos: pos, Text: strconv.Quote(text), Typ: ir.String}, Value: constant.MakeString(text)}
}

// Operands gives the values that explain the outcome of the condition e: the two sides of a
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
