package check

import (
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// An invocation is a call of the built-in with this name.
type invocation struct {
	*syntax.Call
	name string
}

type builtin func(*checker, invocation) operand

// builtins is filled in init, because checking an argument leads back to it.
var builtins map[string]builtin

func init() {
	builtins = map[string]builtin{
		"len":    unary((*checker).length),
		"lower":  changeText(ir.FuncLower, strings.ToLower),
		"upper":  changeText(ir.FuncUpper, strings.ToUpper),
		"trim":   changeText(ir.FuncTrim, strings.TrimSpace),
		"abs":    unary((*checker).absolute),
		"round":  rounding(ir.FuncRound),
		"floor":  rounding(ir.FuncFloor),
		"ceil":   rounding(ir.FuncCeil),
		"int":    unary((*checker).toInteger),
		"float":  unary((*checker).toFloat),
		"string": unary((*checker).toText),
		"time":   unary(func(c *checker, call invocation, x operand) operand { return c.parseTime(call.Range, x) }),
		"any":    folding(ir.FoldAny),
		"all":    folding(ir.FoldAll),
		"count":  folding(ir.FoldCount),
		"sum":    folding(ir.FoldSum),
		"min":    extreme(ir.FoldMin, ir.FuncMin, token.LSS),
		"max":    extreme(ir.FoldMax, ir.FuncMax, token.GTR),
	}
}

// unary makes a built-in of one argument, which apply gets valid and followed.
func unary(apply func(*checker, invocation, operand) operand) builtin {
	return func(c *checker, call invocation) operand {
		if len(call.Args) != 1 {
			d := c.errorf(call.Range, "%s takes 1 argument, not %d", call.name, len(call.Args))
			if call.name == "round" && len(call.Args) == 2 {
				d.Hintf("it gives a whole number; for two decimal places, write round(x * 100) / 100")
			}
			return invalid
		}
		x := c.value(call.Args[0])
		if !x.ok() {
			return invalid
		}
		result := apply(c, call, x)
		result.at = call.Range
		return result
	}
}

func (c *checker) length(call invocation, x operand) operand {
	known := func(n int) operand { return c.integer(call.Range, big.NewInt(int64(n))) }
	if list, ok := x.Expr.(*listLiteral); ok && list.constant {
		return known(len(list.elems))
	}
	switch x = c.settle(x); {
	case !x.ok():
	case x.kind() == ir.KindString && x.constant() != nil:
		return known(utf8.RuneCountInString(constant.StringVal(x.constant())))
	case x.kind() == ir.KindString:
		return c.builtinCall(call.Range, ir.Int, ir.FuncChars, c.to(x, ir.String))
	case isList(x.kind()) || x.kind() == ir.KindMap:
		return c.builtinCall(call.Range, ir.Int, ir.FuncLen, x)
	default:
		c.wrongKind(x, "len", "text, a list or a map")
	}
	return invalid
}

func changeText(f ir.Func, fold func(string) string) builtin {
	return unary(func(c *checker, call invocation, x operand) operand {
		if x = c.text(x, call.name); x.constant() != nil {
			return c.stringConstant(call.Range, fold(constant.StringVal(x.constant())))
		}
		return c.builtinCall(call.Range, ir.String, f, x)
	})
}

func (c *checker) absolute(call invocation, x operand) operand {
	if !x.kind().IsNumber() && x.kind() != ir.KindDuration {
		c.wrongKind(x, "abs", "a number or a duration")
		return invalid
	}
	if x.kind() == ir.KindUnsigned {
		return x
	}
	return c.withSign(call.Range, x, (*big.Rat).Abs, func(node ir.Node, x ir.Expr) ir.Expr {
		return &ir.Builtin{Node: node, Func: ir.FuncAbs, Args: []ir.Expr{x}}
	})
}

func rounding(f ir.Func) builtin {
	return unary(func(c *checker, call invocation, x operand) operand {
		if !x.kind().IsNumber() {
			c.hintAtConversion(c.wrongKind(x, call.name, "a number"), x, ir.KindFloat)
			return invalid
		}
		return c.round(call.Range, f, x).in(x.named())
	})
}

func (c *checker) round(at diag.Range, f ir.Func, x operand) operand {
	switch {
	case x.kind().IsInteger():
		return x
	case x.constant() != nil:
		decimal, _ := x.Expr.(*ir.Const).Paper()
		return c.integer(at, foldRounding(f, decimal))
	}
	return c.builtinCall(at, ir.Int64, f, c.to(x, workingType(x)))
}

func (c *checker) toInteger(call invocation, x operand) operand {
	switch kind := x.kind(); {
	case kind.IsInteger():
		return c.to(x, ir.Int64)
	case kind == ir.KindString:
		if x.constant() != nil && !c.expectingFailure {
			n, err := strconv.ParseInt(constant.StringVal(x.constant()), 10, 64)
			if err != nil {
				c.errorf(x.at, "%s is not a whole number that fits in 64 bits", x)
				return invalid
			}
			return c.integer(call.Range, big.NewInt(n))
		}
		return c.builtinCall(call.Range, ir.Int64, ir.FuncParseInt, c.to(x, ir.String))
	case kind.IsNumber():
		hintAtRounding(c.wrongKind(x, "int", "a whole number or its text"), x)
	default:
		c.hintAtConversion(c.wrongKind(x, "int", "a whole number or its text"), x, ir.KindSigned)
	}
	return invalid
}

var decimalText = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

func (c *checker) toFloat(call invocation, x operand) operand {
	switch {
	case x.kind().IsNumber():
		return c.to(x, ir.Float64)
	case x.kind() != ir.KindString:
		c.hintAtConversion(c.wrongKind(x, "float", "a number or its text"), x, ir.KindFloat)
		return invalid
	case x.constant() == nil || c.expectingFailure:
		return c.builtinCall(call.Range, ir.Float64, ir.FuncParseFloat, c.to(x, ir.String))
	}
	text := constant.StringVal(x.constant())
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || !decimalText.MatchString(text) {
		c.errorf(x.at, "%s is not a finite decimal number", x)
		return invalid
	}
	return c.number(call.Range, ir.Float64, new(big.Rat).SetFloat64(f))
}

func (c *checker) toText(call invocation, x operand) operand {
	switch kind := x.kind(); {
	case kind == ir.KindString, kind == ir.KindSlice && types.Identical(elem(x.Type()), types.Typ[types.Byte]):
		return c.to(x, ir.String)
	case x.constant() != nil && (kind.IsInteger() || kind == ir.KindBool):
		return c.stringConstant(call.Range, x.constant().ExactString())
	case kind.IsInteger():
		x = c.to(x, widest(x.Type()))
	case kind == ir.KindBool || kind == ir.KindFloat:
		x = c.to(x, x.Type().Underlying())
	case !kind.IsNumber() && !isTemporal(kind):
		c.wrongKind(x, "string", "a number, a time, a duration, or true or false")
		return invalid
	}
	return c.builtinCall(call.Range, ir.String, ir.FuncFormat, x)
}

// extreme makes min or max, where a value wins if it compares by wins with the best so far.
func extreme(op ir.FoldOp, f ir.Func, wins token.Token) builtin {
	return func(c *checker, call invocation) operand {
		if len(call.Args) < 2 {
			return folding(op)(c, call)
		}
		args := make([]operand, len(call.Args))
		for i, arg := range call.Args {
			if args[i] = c.ordered(c.value(arg), call.name); !args[i].ok() {
				return invalid
			}
		}
		args, ok := c.unify(args, "the values in "+call.name)
		if !ok {
			return invalid
		}
		best := args[0]
		for _, x := range args {
			better, known := foldComparison(wins, x, best)
			if !known {
				return c.builtinCall(call.Range, best.Type(), f, args...).in(best.unit)
			}
			if better {
				best = x
			}
		}
		return c.reuse(call.Range, best)
	}
}

// ordered makes sure that x is of a kind that has a least and a greatest.
func (c *checker) ordered(x operand, user string) operand {
	if x.ok() && !x.kind().IsNumber() && !isTemporal(x.kind()) && x.kind() != ir.KindString {
		c.wrongKind(x, user, "numbers, times, durations or text")
		return invalid
	}
	return x
}
