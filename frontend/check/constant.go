package check

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"math/big"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

// Constants can be defined by each other, so a few lines could double one until memory ran out.
const (
	maxConstantBits = 2048    // of a numerator or denominator; every float64 fits
	maxJoinedBytes  = 1 << 20 // of a string made with +
	maxListValues   = 1 << 20 // of a list, counting those of the lists in it
)

func (c *checker) constant(at diag.Range, t types.Type, v constant.Value) operand {
	return value(at, &ir.Const{Node: c.node(at, t), Value: v})
}

func (c *checker) boolConstant(at diag.Range, b bool) operand {
	return c.constant(at, ir.Bool, constant.MakeBool(b))
}

func (c *checker) stringConstant(at diag.Range, s string) operand {
	return c.constant(at, ir.String, constant.MakeString(s))
}

// number makes the constant r of type int64, Fraction, Real or float64.
func (c *checker) number(at diag.Range, t types.Type, r *big.Rat) operand {
	if r.Num().BitLen() > maxConstantBits || r.Denom().BitLen() > maxConstantBits {
		c.errorf(at, "overflow: this number needs over %d binary digits", maxConstantBits)
		return invalid
	}
	if t == ir.Float64 {
		return c.constantAs(c.number(at, ir.Fraction, r), t)
	}
	if r.IsInt() {
		return c.constant(at, t, constant.Make(new(big.Int).Set(r.Num())))
	}
	return c.constant(at, t, constant.Make(r))
}

func (c *checker) integer(at diag.Range, n *big.Int) operand {
	return c.number(at, ir.Int64, new(big.Rat).SetInt(n))
}

func (x operand) rat() *big.Rat { return x.Expr.(*ir.Const).Rat() }

func (x operand) isZero() bool {
	v := x.constant()
	return v != nil && v.Kind() != constant.String && v.Kind() != constant.Bool && constant.Sign(v) == 0
}

// isConstant reports whether x may be the value of a `const`.
func isConstant(x operand) bool {
	switch e := x.Expr.(type) {
	case *ir.Const, *ir.Time:
		return true
	case *listLiteral:
		return e.constant
	}
	return false
}

// reuse copies the constant x to a place where it is named.
func (c *checker) reuse(at diag.Range, x operand) operand {
	x.at = at
	switch e := x.Expr.(type) {
	case *ir.Const:
		x.Expr = &ir.Const{Node: c.node(at, e.Typ), Value: e.Value, Object: e.Object}
	case *ir.Time:
		x.Expr = &ir.Time{Node: c.node(at, e.Typ), Value: e.Value}
	}
	return x
}

// goConstant gives a Go constant. One with no type acts as the same literal would.
func (c *checker) goConstant(at diag.Range, object *types.Const) operand {
	t, v := object.Type(), object.Val()
	if v.Kind() == constant.Unknown {
		return c.unknownType(at)
	}
	if basic, ok := t.(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 {
		t = types.Default(t)
		if ir.KindOf(t).IsNumber() {
			return c.untypedNumber(at, object)
		}
	}
	if ir.KindOf(t) == ir.KindOther {
		c.errorf(at, "%s is a complex number, which rules cannot use", quote(at))
		return invalid
	}
	return value(at, &ir.Const{Node: c.node(at, t), Value: v, Object: object})
}

func (c *checker) untypedNumber(at diag.Range, object *types.Const) operand {
	r := (&ir.Const{Value: object.Val()}).Rat()
	switch {
	case object.Val().Kind() == constant.Int, r.IsInt() && r.Num().IsInt64():
		x := c.integer(at, r.Num())
		if x.ok() && object.Val().Kind() == constant.Int {
			x.Expr.(*ir.Const).Object = object
		}
		return x
	case r.Num().IsInt64() && r.Denom().IsInt64():
		return c.number(at, ir.Fraction, r)
	}
	// The sixty digits of math.Pi are no amount of money, and as a fraction would need math/big.
	return c.number(at, ir.Float64, r)
}

// represent returns the numeric constant v as the type t holds it, which for a float means
// rounded. It returns nil if t has no such value on any platform.
func represent(v constant.Value, t types.Type) constant.Value {
	switch kind := ir.KindOf(t); {
	case kind == ir.KindFloat:
		f, _ := constant.Float64Val(v)
		if bits, _ := ir.Bits(t); bits == 32 {
			narrow, _ := constant.Float32Val(v)
			f = float64(narrow)
		}
		if math.IsInf(f, 0) {
			return nil
		}
		return constant.Make(new(big.Rat).SetFloat64(f))
	case kind.IsInteger() || kind == ir.KindDuration:
		if _, most := ir.Bits(t); !fitsBits(v, kind, most) {
			return nil
		}
		return constant.ToInt(v)
	}
	return v
}

// fitsEverywhere reports whether the integer type t holds v on every platform.
func fitsEverywhere(v constant.Value, t types.Type) bool {
	least, _ := ir.Bits(t)
	return fitsBits(v, ir.KindOf(t), least)
}

func fitsBits(v constant.Value, kind ir.Kind, bits int) bool {
	if v = constant.ToInt(v); v.Kind() != constant.Int {
		return false
	}
	if kind == ir.KindUnsigned {
		return constant.Sign(v) >= 0 && constant.BitLen(v) <= bits
	}
	if constant.Sign(v) < 0 {
		v = constant.UnaryOp(token.XOR, v, 0)
	}
	return constant.BitLen(v) < bits
}

// constantAs gives the constant x the type t, which is of a kind that x can become.
func (c *checker) constantAs(x operand, t types.Type) operand {
	if !x.ok() {
		return invalid
	}
	old := x.Expr.(*ir.Const)
	v := old.Value
	if x.kind() == ir.KindFloat && !types.Identical(old.Typ.Underlying(), t.Underlying()) {
		decimal, exact := old.Paper()
		if v = constant.Make(decimal); !exact && t == ir.Real {
			return value(x.at, &ir.Convert{Node: c.node(x.at, t), X: c.to(x, ir.Float64).Expr})
		}
	}
	if v = represent(v, t); v == nil {
		c.doesNotFit(x, t)
		return invalid
	}
	kind := ir.KindOf(t)
	if kind.IsInteger() && !fitsEverywhere(v, t) {
		if !c.spellable(x.at, t) {
			return invalid
		}
		// Go would refuse to compile this constant for 32-bit machines.
		return value(x.at, &ir.Convert{Node: c.node(x.at, t), X: c.constant(x.at, widest(t), v).Expr})
	}
	converted := &ir.Const{Node: c.node(x.at, t), Value: v}
	if object := old.Object; object != nil {
		basic, _ := object.Type().(*types.Basic)
		untyped := basic != nil && basic.Info()&types.IsUntyped != 0
		if types.Identical(object.Type(), t) || untyped && !kind.IsFloating() && kind != ir.KindFraction {
			converted.Object = object
		}
	}
	return value(x.at, converted)
}

func (c *checker) doesNotFit(x operand, t types.Type) {
	if ir.KindOf(t) == ir.KindDuration {
		c.errorf(x.at, "overflow: %s is longer than the longest duration, about 292 years", x)
		return
	}
	shown := x.String()
	if exact := x.constant().ExactString(); exact != shown && len(exact) <= len("-18446744073709551616") {
		shown += ", which is " + exact + ","
	}
	c.errorf(x.at, "overflow: %s does not fit in %s", shown, c.typeName(t))
}

// widest returns int64 or uint64, whichever holds every value of the integer type t, the first if both do.
func widest(t types.Type) types.Type {
	if ir.Fits(t, ir.Int64) {
		return ir.Int64
	}
	return ir.Uint64
}

// foldArith works out an operator on constants, exactly, giving type t. A divisor is not zero,
// and a shift count is not negative.
func (c *checker) foldArith(at diag.Range, op ir.ArithOp, t types.Type, x, y *big.Rat) operand {
	result := new(big.Rat)
	whole, a, b := new(big.Int), x.Num(), y.Num()
	switch op {
	case ir.Add:
		return c.number(at, t, result.Add(x, y))
	case ir.Sub:
		return c.number(at, t, result.Sub(x, y))
	case ir.Mul:
		return c.number(at, t, result.Mul(x, y))
	case ir.Quo:
		return c.number(at, t, result.Quo(x, y))
	case ir.Div:
		whole.Quo(a, b)
	case ir.Rem:
		whole.Rem(a, b)
	case ir.BitAnd:
		whole.And(a, b)
	case ir.BitOr:
		whole.Or(a, b)
	case ir.BitXor:
		whole.Xor(a, b)
	case ir.Shl:
		whole.Lsh(a, shiftCount(b))
	case ir.Shr:
		whole.Rsh(a, shiftCount(b))
	}
	return c.integer(at, whole)
}

// shiftCount caps n where a longer shift of a constant would change nothing but the cost.
func shiftCount(n *big.Int) uint {
	if !n.IsInt64() {
		return maxConstantBits + 1
	}
	return uint(min(n.Int64(), maxConstantBits+1))
}

// foldReal is foldArith where a side is a float, or for a power.
func (c *checker) foldReal(at diag.Range, op ir.ArithOp, x, y operand) operand {
	a, exactA := x.Expr.(*ir.Const).Paper()
	b, exactB := y.Expr.(*ir.Const).Paper()
	t := ir.Real
	if !exactA || !exactB || op == ir.Pow && !b.IsInt() {
		if x, y = c.to(x, ir.Float64), c.to(y, ir.Float64); !x.ok() || !y.ok() {
			return invalid
		}
		t, a, b = ir.Float64, x.rat(), y.rat()
	}
	switch {
	case b.Sign() == 0 && op == ir.Quo, a.Sign() == 0 && b.Sign() < 0 && op == ir.Pow:
		c.errorf(at, "division by zero")
	case op != ir.Pow:
		return c.foldArith(at, op, t, a, b)
	case a.Sign() < 0 && !b.IsInt():
		c.errorf(at, "%s is not a number: a negative number has no such power", quote(at))
	default:
		power := ir.Power(a, b)
		if power == nil {
			c.errorf(at, "overflow: %s is too large for a floating-point number", quote(at))
			break
		}
		if t == ir.Real {
			return c.constant(at, t, constant.Make(power))
		}
		return c.constantAs(c.constant(at, ir.Fraction, constant.Make(power)), t)
	}
	return invalid
}

// foldRounding applies one of the four roundings to r.
func foldRounding(f ir.Func, r *big.Rat) *big.Int {
	whole, rest := new(big.Int).QuoRem(r.Num(), r.Denom(), new(big.Int))
	sign := rest.Sign()
	var away bool
	switch f {
	case ir.FuncRound:
		away = rest.Lsh(rest, 1).CmpAbs(r.Denom()) >= 0
	case ir.FuncFloor:
		away = sign < 0
	case ir.FuncCeil:
		away = sign > 0
	}
	if away {
		whole.Add(whole, big.NewInt(int64(sign)))
	}
	return whole
}
