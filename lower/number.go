package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"math/bits"
	"slices"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// fullWidth is the [width] of an int64 that may have any value.
const fullWidth = 63

// width returns a number of bits w such that the integer e is sure to lie in [-2^w, 2^w). An int32
// has the width 31, and a sum of two has 32. Arithmetic whose width stays within [fullWidth] needs
// no check for overflow.
func width(e ir.Expr) int {
	switch e := e.(type) {
	case *ir.Const:
		if n, ok := constant.Int64Val(constant.ToInt(e.Value)); ok {
			return bits.Len64(uint64(n ^ n>>63))
		}
	case *ir.Convert:
		return min(width(e.X), typeWidth(e.Typ))
	case *ir.Arith:
		return min(resultWidth(e), fullWidth)
	}
	return typeWidth(e.Type())
}

func typeWidth(t types.Type) int {
	_, most := ir.Bits(t)
	if ir.KindOf(t) == ir.KindUnsigned {
		return most
	}
	return most - 1
}

// resultWidth returns the [width] of the mathematical result of e. A result above fullWidth means
// that e may overflow.
func resultWidth(e *ir.Arith) int {
	y := width(e.Y)
	switch {
	case e.Op == ir.Rem:
		return y
	case y == fullWidth: // may overflow; not visiting e.X keeps the time linear for a long chain of sums
	case e.Op == ir.Add || e.Op == ir.Sub:
		return max(width(e.X), y) + 1
	case e.Op == ir.Mul:
		return width(e.X) + y + 1
	case e.Op == ir.Div:
		return width(e.X) + 1
	}
	return fullWidth + 1
}

// exact returns a node that applies the exact-arithmetic operation op to args. If args[0] may be an
// [ir.Real], use [exactOn] instead.
func exact(op hir.ExactOp, args ...hir.Expr) *hir.Exact { return &hir.Exact{Op: op, Args: args} }

// exactOn returns a node that applies the exact-arithmetic operation op to args. t is the type of
// args[0]: a decimal, or an [ir.Real].
func exactOn(t types.Type, op hir.ExactOp, args ...hir.Expr) *hir.Exact {
	return &hir.Exact{Op: op, Args: args, Real: ir.KindOf(t) == ir.KindReal}
}

// isDecimalArithmetic reports whether x computes a decimal from other decimals.
func isDecimalArithmetic(x hir.Expr) bool {
	operation, ok := x.(*hir.Exact)
	return ok && !operation.Real && operation.Op.IsArithmetic()
}

// ownStatement moves x into a new variable if x is arithmetic on decimals, and otherwise returns x.
// The pass decimals-as-integers can only add a fast path to the whole value of a [hir.Define].
func (f *function) ownStatement(name string, x hir.Expr) hir.Expr {
	if isDecimalArithmetic(x) {
		return f.define(name, ir.Decimal, x)
	}
	return x
}

var decimalComparisons = map[token.Token]hir.ExactOp{
	token.EQL: hir.ExactEquals, token.LSS: hir.ExactLess, token.LEQ: hir.ExactAtMost, token.GTR: hir.ExactGreater, token.GEQ: hir.ExactAtLeast,
}

// compareDecimals lowers a comparison of two decimals. If an operand is arithmetic, the comparison
// gets a statement of its own, so that decimals-as-integers can do both in one integer formula.
func (f *function) compareDecimals(e *ir.Compare) hir.Expr {
	operands := f.values(e.X, e.Y)
	switch {
	case slices.ContainsFunc(operands, isDecimalArithmetic):
		return hir.Op(f.define("sign", ir.Int64, exact(hir.ExactCompare, operands...)), e.Op, hir.Int(0))
	case e.Op == token.NEQ:
		return hir.Not(exact(hir.ExactEquals, operands...))
	}
	return exact(decimalComparisons[e.Op], operands...)
}

// converted returns x, whose type is from, converted to the type to. It returns x itself if the
// types are identical.
func converted(x hir.Expr, from, to types.Type) hir.Expr {
	if types.Identical(from, to) {
		return x
	}
	return &hir.Convert{Type: to, X: x}
}

func (f *function) convert(e *ir.Convert) hir.Expr {
	x, from, to := f.value(e.X), ir.KindOf(e.X.Type()), ir.KindOf(e.Typ)
	switch {
	case ir.SameInGo(e.X.Type(), e.Typ):
		return x
	case from == to && (f.isForeignContainer(e.X.Type()) || f.isForeignContainer(e.Typ)):
		return foreignAs(e.Typ, x)
	case to == ir.KindDecimal && width(e.X) > fullWidth:
		return exact(hir.ExactUint, converted(x, e.X.Type(), ir.Uint64))
	case to == ir.KindDecimal:
		if c, ok := x.(*hir.Const); ok {
			return lowerConstant(&ir.Const{Node: e.Node, Value: c.Value, Written: c.Literal})
		}
		x = converted(f.repeatable(x, e.X), e.X.Type(), ir.Int64)
		return &hir.Exact{Op: hir.ExactInt, Args: []hir.Expr{x}, Bits: width(e.X)}
	case to == ir.KindReal && from == ir.KindDecimal:
		return exact(hir.ExactFromDecimal, x)
	case to == ir.KindReal:
		op, float := hir.ExactFromFloat64, e.X.Type().Underlying()
		if float != ir.Float64 {
			op = hir.ExactFromFloat32
		}
		return exact(op, converted(x, e.X.Type(), float))
	case from == ir.KindDecimal && to == ir.KindInterface: // the name Decimal brings the methods that its holder will look for
		return &hir.Convert{Type: e.Typ, X: &hir.Convert{Type: ir.Decimal, X: x}}
	case from == ir.KindDecimal || from == ir.KindReal:
		op, float := hir.ExactFloat64, ir.Float64
		if size, _ := ir.Bits(e.Typ); size == 32 {
			op, float = hir.ExactFloat32, types.Typ[types.Float32]
		}
		nearest, failed := f.defineOK("nearest", float, exactOn(e.X.Type(), op, x))
		f.require(e, failed, supportName("ErrOverflow"))
		return converted(nearest, float, e.Typ)
	}

	x = f.variable(x, e.X)
	switch {
	case to == ir.KindFloat && e.Narrows():
		narrowed, failed := f.defineOK("narrowed", types.Typ[types.Float32], support("NarrowFloat", converted(x, e.X.Type(), ir.Float64)))
		f.require(e, failed, supportName("ErrOverflow"))
		return converted(narrowed, narrowed.Type, e.Typ)
	case e.Narrows() && !alwaysFits(e.X, e.Typ):
		x = f.repeatable(x, e.X)
		fit := &hir.Call{Func: &hir.Name{Path: hir.Runtime, Name: "Fit", TypeArgs: []types.Type{e.Typ}}, Args: []hir.Expr{x}}
		fitted, failed := f.defineOK("fitted", e.Typ, fit)
		typeName := types.TypeString(e.Typ.Underlying(), nil)
		f.requirePresent(e, e.Optional, failed, support("IntDoesNotFit", x, hir.String(typeName)))
		return fitted
	}
	return &hir.Convert{Type: e.Typ, X: x}
}

// alwaysFits reports whether t is a signed type that holds every value which the integer e can
// have.
func alwaysFits(e ir.Expr, t types.Type) bool {
	least, _ := ir.Bits(t)
	return ir.KindOf(t) != ir.KindUnsigned && width(e) < least
}

// operator says how to write an ir.ArithOp for each type of operand.
type operator struct {
	token   token.Token // Go's operator, for integers that cannot overflow
	checked string      // the runtime's function that checks for overflow, or "" if none can occur
	exact   hir.ExactOp
	result  string // suggests a name for the variable that holds the result
}

var operators = map[ir.ArithOp]operator{
	ir.Add:    {token.ADD, "Add", hir.ExactAdd, "sum"},
	ir.Sub:    {token.SUB, "Sub", hir.ExactSub, "difference"},
	ir.Mul:    {token.MUL, "Mul", hir.ExactMul, "product"},
	ir.Quo:    {token.QUO, "Div", hir.ExactDiv, "quotient"},
	ir.Pow:    {exact: hir.ExactPow, result: "power"},
	ir.Div:    {token: token.QUO, checked: "Div", result: "quotient"},
	ir.Shl:    {token: token.SHL, checked: "ShiftLeft", result: "shifted"},
	ir.Rem:    {token: token.REM},
	ir.Shr:    {token: token.SHR},
	ir.BitAnd: {token: token.AND},
	ir.BitOr:  {token: token.OR},
	ir.BitXor: {token: token.XOR},
}

func (f *function) arith(e *ir.Arith) hir.Expr {
	operands := f.values(e.X, e.Y)
	x, y, op := operands[0], operands[1], operators[e.Op]
	switch {
	case e.Typ == ir.Real: // the methods of a Real check their operands themselves
	case e.Op == ir.Quo || e.Op == ir.Div || e.Op == ir.Rem:
		y = f.divisor(e, y)
	case e.Op == ir.Shl || e.Op == ir.Shr:
		y = f.shiftCount(e, y)
	}
	if divisor, ok := hir.IntValue(y); ir.KindOf(e.Typ) == ir.KindSigned &&
		(op.checked == "" || resultWidth(e) <= fullWidth || e.Op == ir.Div && ok && divisor != -1) {
		if isConst(y) || same(x, y) { // Go would fold two constants, and linters report x - x as a mistake
			x = f.variable(x, e.X)
			if !isConst(y) {
				x = f.save(x, e.X)
			}
		}
		return hir.Op(x, op.token, y)
	}
	return f.operate(op, e.Typ, x, y, func(cause hir.Expr) hir.Expr { return f.failure(e.Pos, cause) })
}

// operate applies op to x and y, which have the type t, and returns the result. If the operation
// can fail, it also emits a guard that fails with wrap(cause).
func (f *function) operate(op operator, t types.Type, x, y hir.Expr, wrap func(cause hir.Expr) hir.Expr) hir.Expr {
	switch ir.KindOf(t) {
	case ir.KindDecimal:
		return exact(op.exact, x, y)
	case ir.KindReal:
		result := &hir.Var{Name: op.result, Type: t}
		f.fallible(exactOn(t, op.exact, x, y), wrap, result)
		return result
	}
	result, failed := f.defineOK(op.result, t, support(op.checked, x, y))
	f.guard(failed, wrap(supportName("ErrOverflow")))
	return result
}

// addTo emits total = total + value. If the sum can fail, it also emits a guard that fails with
// wrap(cause).
func (f *function) addTo(total *hir.Var, value hir.Expr, wrap func(cause hir.Expr) hir.Expr) {
	value = f.ownStatement("term", value)
	f.emit(hir.Set(total, f.operate(operators[ir.Add], total.Type, total, value, wrap)))
}

// divisor emits a guard against a zero in y, the value of the divisor of e. It returns the
// expression to divide by.
func (f *function) divisor(e *ir.Arith, y hir.Expr) hir.Expr {
	if c, ok := e.Y.(*ir.Const); ok && constant.Sign(c.Value) != 0 {
		return y
	}
	var sign hir.Expr
	if integer, ok := y.(*hir.Exact); ok && integer.Op == hir.ExactInt {
		sign = integer.Args[0]
	} else {
		y = f.variable(f.repeatable(y, e.Y), e.Y)
		sign = y
		if e.Typ == ir.Decimal {
			sign = hir.CallMethod(y, "Sign")
		}
	}
	f.require(e, hir.Op(sign, token.EQL, hir.Int(0)), supportName("ErrDivisionByZero"))
	return y
}

// shiftCount emits a guard against a negative y, the value of the count of the shift e. It returns
// the expression to shift by.
func (f *function) shiftCount(e *ir.Arith, y hir.Expr) hir.Expr {
	if count, ok := hir.IntValue(y); ok && 0 <= count && count < 64 {
		return y
	}
	y = f.variable(f.repeatable(y, e.Y), e.Y)
	f.require(e, hir.Op(y, token.LSS, hir.Int(0)), supportName("ErrNegativeShift"))
	return y
}

func (f *function) negate(e *ir.Neg) hir.Expr {
	x := f.value(e.X)
	switch {
	case e.Typ == ir.Decimal || e.Typ == ir.Real:
		return exactOn(e.Typ, hir.ExactNeg, x)
	case ir.KindOf(e.Typ) == ir.KindFloat || width(e.X) < fullWidth:
		return &hir.Unary{Op: token.SUB, X: f.variable(x, e.X)}
	}
	return f.checked(e, "negated", support("Neg", x))
}
