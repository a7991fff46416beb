package lower

import (
	"cmp"
	"go/token"
	"go/types"
	"strings"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func (f *function) builtin(e *ir.Builtin) hir.Expr {
	args := f.typedValues(e.Args...)
	if e.Func != ir.FuncFail {
		args = f.notAllConstant(args, e.Args[0])
	}
	if e.Form == nil {
		return extreme(e.Func == ir.FuncMin, e.Typ, args)
	}
	var call hir.Expr
	dot := strings.LastIndex(e.Form.Go, ".")
	path, name := e.Form.Go[:max(dot, 0)], e.Form.Go[dot+1:]
	subpackage, inRuntime := strings.CutPrefix(path, "runtime")
	switch {
	// in a variable: Go would treat it as a constant, whose value may differ between builds
	case e.Func == ir.FuncLen && ir.KindOf(e.Args[0].Type()) == ir.KindArray:
		return f.define("length", ir.Int, hir.Len(args[0]))
	case e.Func == ir.FuncLen && ir.KindOf(e.Args[0].Type()) != ir.KindString:
		return hir.Len(f.readOnly(args[0], e.Args[0]))
	case path == "":
		call = builtinMethod(e.Args[0].Type(), name, args)
	case e.Form.Generic:
		call = &hir.Call{Func: &hir.Name{Path: hir.Runtime + subpackage, Name: name, TypeArgs: []types.Type{e.Typ}}, Args: args}
	case inRuntime:
		call = hir.CallTo(hir.Runtime+subpackage, name, args...)
	default:
		call = hir.CallTo(path, name, args...)
	}
	switch noun := cmp.Or(e.Func.Entry().Noun, "result"); e.Form.Fails {
	case ir.ByOverflow:
		return f.checked(e, noun, call)
	case ir.Always:
		f.onFailure(f.failure(e.Pos, call))
		// never declared; the code after a failure is unreachable, and so is dropped
		return &hir.Var{Name: noun, Type: e.Typ}
	case ir.WithCause:
		result := &hir.Var{Name: noun, Type: e.Typ}
		f.fallible(call, func(cause hir.Expr) hir.Expr { return f.failure(e.Pos, f.inElements(cause)) }, result)
		if e.Func.IsLooseNumber() {
			result.Type = nil // a loose.Numeric, which rules have no type for
			return exact(hir.ExactFromLoose, result)
		}
		return result
	}
	return call
}

// builtinMethod calls the named method of args[0], whose type is t. Arithmetic and rounding become
// a [hir.Exact], which passes can optimize.
func builtinMethod(t types.Type, name string, args []hir.Expr) hir.Expr {
	if op, ok := hir.ExactMethod(name); ok && (ir.KindOf(t) == ir.KindDecimal || ir.KindOf(t) == ir.KindReal) {
		return exactOn(t, op, args...)
	}
	return hir.CallMethod(args[0], name, args[1:]...)
}

// extreme returns the minimum of values if least is set, and otherwise the maximum. All values have
// the type t.
func extreme(least bool, t types.Type, values []hir.Expr) hir.Expr {
	builtin, decimals, times := "max", hir.ExactMax, "Later"
	if least {
		builtin, decimals, times = "min", hir.ExactMin, "Earlier"
	}
	result := values[0]
	for _, value := range values[1:] {
		switch ir.KindOf(t) {
		case ir.KindDecimal, ir.KindReal:
			result = exactOn(t, decimals, result, value)
		case ir.KindTime:
			result = support(times, result, value)
		case ir.KindDate:
			result = hir.CallTo(hir.CalendarPackage, times, result, value)
		default:
			return hir.CallTo(hir.Universe, builtin, values...)
		}
	}
	return result
}

func (f *function) concat(e *ir.Concat) hir.Expr {
	parts := f.notAllConstant(f.values(e.Parts...), e.Parts[0])
	joined := parts[0]
	for _, part := range parts[1:] {
		joined = hir.Op(joined, token.ADD, part)
	}
	return joined
}
