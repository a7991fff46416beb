package lower

import (
	"go/token"
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// standard lists the built-ins that are one call to Go's library.
var standard = map[ir.Func]*hir.Name{
	ir.FuncContains:   {Path: "strings", Name: "Contains"},
	ir.FuncStartsWith: {Path: "strings", Name: "HasPrefix"},
	ir.FuncEndsWith:   {Path: "strings", Name: "HasSuffix"},
	ir.FuncLower:      {Path: "strings", Name: "ToLower"},
	ir.FuncUpper:      {Path: "strings", Name: "ToUpper"},
	ir.FuncTrim:       {Path: "strings", Name: "TrimSpace"},
	ir.FuncChars:      {Path: "unicode/utf8", Name: "RuneCountInString"},
}

var roundings = map[ir.Func]hir.ExactOp{
	ir.FuncRound: hir.ExactRound, ir.FuncFloor: hir.ExactFloor, ir.FuncCeil: hir.ExactCeil, ir.FuncTrunc: hir.ExactTrunc,
}

var parsers = map[ir.Func]string{ir.FuncParseInt: "ParseInt", ir.FuncParseFloat: "ParseFloat", ir.FuncParseTime: "ParseTime"}

func (f *function) builtin(e *ir.Builtin) hir.Expr {
	args := f.typedValues(e.Args...)
	x, operand := args[0], e.Args[0].Type()
	switch e.Func {
	case ir.FuncLen:
		if array, ok := operand.Underlying().(*types.Array); ok {
			return &hir.Const{Value: hir.Int(array.Len()).Value, Type: ir.Int}
		}
		return hir.Len(readOnly(x, e.Args[0]))
	case ir.FuncAbs:
		return f.abs(e, x)
	case ir.FuncMin, ir.FuncMax:
		return extreme(e.Func == ir.FuncMin, e.Typ, f.notAllConstant(args, e.Args[0]))
	case ir.FuncRound, ir.FuncFloor, ir.FuncCeil, ir.FuncTrunc:
		if operand == ir.Fraction {
			return f.checked(e, "rounded", exact(roundings[e.Func], x))
		}
		return f.parsed(e, "rounded", method(operand, roundings[e.Func], x))
	case ir.FuncParseInt, ir.FuncParseFloat, ir.FuncParseTime:
		return f.parsed(e, "parsed", support(parsers[e.Func], x))
	case ir.FuncFormat:
		return format(x, operand)
	}
	return &hir.Call{Func: standard[e.Func], Args: args}
}

func (f *function) abs(e *ir.Builtin, x hir.Expr) hir.Expr {
	switch ir.KindOf(e.Typ) {
	case ir.KindFraction, ir.KindReal:
		return method(e.Typ, hir.ExactAbs, x)
	case ir.KindFloat:
		return converted(hir.CallTo("math", "Abs", converted(x, e.Typ, ir.Float64)), ir.Float64, e.Typ)
	}
	return f.checked(e, "magnitude", support("Abs", x))
}

// extreme gives the least or the greatest of values, which have type t.
func extreme(least bool, t types.Type, values []hir.Expr) hir.Expr {
	builtin, fractions, times := "max", hir.ExactMax, "Later"
	if least {
		builtin, fractions, times = "min", hir.ExactMin, "Earlier"
	}
	result := values[0]
	for _, value := range values[1:] {
		switch ir.KindOf(t) {
		case ir.KindFraction, ir.KindReal:
			result = method(t, fractions, result, value)
		case ir.KindTime:
			result = support(times, result, value)
		default:
			return hir.CallTo(hir.Universe, builtin, values...)
		}
	}
	return result
}

// format gives the text of x, which has type t.
func format(x hir.Expr, t types.Type) hir.Expr {
	switch ir.KindOf(t) {
	case ir.KindBool:
		return hir.CallTo("strconv", "FormatBool", x)
	case ir.KindSigned:
		return hir.CallTo("strconv", "FormatInt", x, hir.Int(10))
	case ir.KindUnsigned:
		return hir.CallTo("strconv", "FormatUint", x, hir.Int(10))
	case ir.KindFloat:
		size, _ := ir.Bits(t)
		return support("FormatFloat", converted(x, t, ir.Float64), hir.Int(size))
	case ir.KindTime:
		return hir.CallMethod(x, "Format", &hir.Name{Path: "time", Name: "RFC3339Nano"})
	}
	return hir.CallMethod(x, "String")
}

func (f *function) concat(e *ir.Concat) hir.Expr {
	parts := f.notAllConstant(f.values(e.Parts...), e.Parts[0])
	joined := parts[0]
	for _, part := range parts[1:] {
		joined = hir.Op(joined, token.ADD, part)
	}
	return joined
}
