package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"math/bits"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

func (f *function) constant(e *ir.Const) hir.Expr {
	switch {
	case e.Typ == ir.Real:
		return hir.CallMethod(f.constant(&ir.Const{Node: ir.Node{Typ: ir.Decimal}, Value: e.Value}), "Real")
	case ir.KindOf(e.Typ) == ir.KindDecimal:
		value := e.Rat()
		if value.Num().IsInt64() && value.Denom().IsInt64() {
			return exact(hir.ExactRatio, hir.Int(value.Num().Int64()), hir.Int(value.Denom().Int64()))
		}
		return exact(hir.ExactConstant, hir.String(value.String()))
	}
	return &hir.Const{Value: e.Value, Type: e.Typ, Object: e.Object}
}

// fullWidth is the width of an int64 of which nothing is known.
const fullWidth = 63

// width gives a w such that the integer e lies in [-2^w, 2^w).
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

// resultWidth is the width of the true result of e, so that it needs no check up to fullWidth.
func resultWidth(e *ir.Arith) int {
	y := width(e.Y)
	switch {
	case e.Op == ir.Rem:
		return y
	case y == fullWidth: // looking no further keeps a long chain of sums linear
	case e.Op == ir.Add || e.Op == ir.Sub:
		return max(width(e.X), y) + 1
	case e.Op == ir.Mul:
		return width(e.X) + y + 1
	case e.Op == ir.Div:
		return width(e.X) + 1
	}
	return fullWidth + 1
}

func exact(op hir.ExactOp, args ...hir.Expr) *hir.Exact { return &hir.Exact{Op: op, Args: args} }

// method calls a method of the first of args, which has the type t.
func method(t types.Type, op hir.ExactOp, args ...hir.Expr) hir.Expr {
	if ir.KindOf(t) == ir.KindDecimal {
		return exact(op, args...)
	}
	return hir.CallMethod(args[0], string(op), args[1:]...)
}

// converted gives x, of type from, as type to.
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
	case to == ir.KindDecimal && width(e.X) > fullWidth:
		return exact(hir.ExactUint, converted(x, e.X.Type(), ir.Uint64))
	case to == ir.KindDecimal:
		if c, ok := x.(*hir.Const); ok {
			x = &hir.Const{Value: c.Value}
		} else {
			x = converted(f.repeatable(x, e.X), e.X.Type(), ir.Int64)
		}
		return &hir.Exact{Op: hir.ExactInt, Args: []hir.Expr{x}, Bits: width(e.X)}
	case to == ir.KindReal && from == ir.KindDecimal:
		return hir.CallMethod(x, "Real")
	case to == ir.KindReal:
		name, float := "Float", e.X.Type().Underlying()
		if float != ir.Float64 {
			name = "Float32"
		}
		return hir.CallTo(hir.ExactPackage, name, converted(x, e.X.Type(), float))
	case from == ir.KindDecimal && to == ir.KindInterface: // the name Decimal brings the methods that its holder will look for
		return &hir.Convert{Type: e.Typ, X: &hir.Convert{Type: ir.Decimal, X: x}}
	case from == ir.KindDecimal || from == ir.KindReal:
		op, float := hir.ExactFloat64, ir.Float64
		if size, _ := ir.Bits(e.Typ); size == 32 {
			op, float = hir.ExactFloat32, types.Typ[types.Float32]
		}
		nearest, failed := f.defineOK("nearest", float, method(e.X.Type(), op, x))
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

// alwaysFits reports whether the integer e is known to be a value of the signed type t.
func alwaysFits(e ir.Expr, t types.Type) bool {
	least, _ := ir.Bits(t)
	return ir.KindOf(t) != ir.KindUnsigned && width(e) < least
}

// operator describes an ir.ArithOp.
type operator struct {
	token   token.Token // in Go
	checked string      // the runtime's function on int64
	exact   hir.ExactOp
	result  string // a name for the result
}

var operators = map[ir.ArithOp]operator{
	ir.Add:    {token.ADD, "Add", hir.ExactAdd, "sum"},
	ir.Sub:    {token.SUB, "Sub", hir.ExactSub, "difference"},
	ir.Mul:    {token.MUL, "Mul", hir.ExactMul, "product"},
	ir.Quo:    {token.QUO, "Div", hir.ExactDiv, "quotient"},
	ir.Pow:    {exact: "Pow", result: "power"},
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
	case e.Typ == ir.Real: // its methods do the checking
	case e.Op == ir.Quo || e.Op == ir.Div || e.Op == ir.Rem:
		y = f.divisor(e, y)
	case e.Op == ir.Shl || e.Op == ir.Shr:
		y = f.shiftCount(e, y)
	}
	if divisor, ok := hir.IntValue(y); ir.KindOf(e.Typ) == ir.KindSigned &&
		(op.checked == "" || resultWidth(e) <= fullWidth || e.Op == ir.Div && ok && divisor != -1) {
		if isConst(y) || same(x, y) { // x - x is fine, but linters take it for a slip
			x = f.variable(x, e.X)
			if !isConst(y) {
				x = f.save(x, e.X)
			}
		}
		return hir.Op(x, op.token, y)
	}
	return f.operate(op, e.Typ, x, y, func(cause hir.Expr) hir.Expr { return f.failure(e.Pos, cause) })
}

// operate applies op to two values of type t, and fails with what wrap makes of the cause.
func (f *function) operate(op operator, t types.Type, x, y hir.Expr, wrap func(cause hir.Expr) hir.Expr) hir.Expr {
	switch ir.KindOf(t) {
	case ir.KindDecimal:
		return exact(op.exact, x, y)
	case ir.KindReal:
		result := &hir.Var{Name: op.result, Type: t}
		f.fallible(method(t, op.exact, x, y), wrap, result)
		return result
	}
	result, failed := f.defineOK(op.result, t, support(op.checked, x, y))
	f.guard(failed, wrap(supportName("ErrOverflow")))
	return result
}

// addTo adds value to the variable total.
func (f *function) addTo(total *hir.Var, value hir.Expr, wrap func(cause hir.Expr) hir.Expr) {
	if fraction, ok := value.(*hir.Exact); ok && fraction.Op.IsMethod() {
		value = f.define("term", ir.Decimal, value) // where a pass can compute it in integers
	}
	f.emit(hir.Set(total, f.operate(operators[ir.Add], total.Type, total, value, wrap)))
}

// divisor checks that y, the right side of e, is not zero.
func (f *function) divisor(e *ir.Arith, y hir.Expr) hir.Expr {
	if c, ok := e.Y.(*ir.Const); ok && constant.Sign(c.Value) != 0 {
		return y
	}
	var sign hir.Expr
	if fraction, ok := y.(*hir.Exact); ok && fraction.Op == hir.ExactInt && !isConst(fraction.Args[0]) {
		sign = fraction.Args[0]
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

// shiftCount checks that y, the right side of e, is not negative.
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
		return method(e.Typ, hir.ExactNeg, x)
	case ir.KindOf(e.Typ) == ir.KindFloat || width(e.X) < fullWidth:
		return &hir.Unary{Op: token.SUB, X: f.variable(x, e.X)}
	}
	return f.checked(e, "negated", support("Neg", x))
}
