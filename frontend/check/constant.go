package check

import (
	"go/constant"
	"go/types"
	"math/big"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/ir"
)

// These limit the size of constants. Without them, a few constants that each double the one before
// could exhaust memory.
const (
	maxConstantBits = 2048             // of a numerator or denominator; every float64 fits
	maxJoinedBytes  = 1 << 20          // of a string made with +
	maxListValues   = ir.MaxListValues // of a list, including the values of nested lists
)

func (c *checker) constant(at diag.Range, t types.Type, v constant.Value) operand {
	return value(at, &ir.Const{Node: c.node(at, t), Value: v, Written: at.Text()})
}

func (c *checker) boolConstant(at diag.Range, b bool) operand {
	return c.constant(at, ir.Bool, constant.MakeBool(b))
}

func (c *checker) stringConstant(at diag.Range, s string) operand {
	return c.constant(at, ir.String, constant.MakeString(s))
}

// number makes a constant with the value r and the type t, which is int64, Decimal, Real or
// float64. It reports an error if r is too long.
func (c *checker) number(at diag.Range, t types.Type, r *big.Rat) operand {
	if r.Num().BitLen() > maxConstantBits || r.Denom().BitLen() > maxConstantBits {
		c.errorf(at, "overflow: this number needs over %d binary digits", maxConstantBits)
		return invalid
	}
	if t == ir.Float64 {
		return c.constantAs(c.number(at, ir.Decimal, r), t)
	}
	if r.IsInt() {
		return c.constant(at, t, constant.Make(new(big.Int).Set(r.Num())))
	}
	return c.constant(at, t, constant.Make(r))
}

func (c *checker) integer(at diag.Range, n *big.Int) operand {
	return c.number(at, ir.Int64, new(big.Rat).SetInt(n))
}

// fold returns e as an operand. If the operands of e are constants, it computes the result instead.
func (c *checker) fold(at diag.Range, e ir.Expr) operand {
	known, refusal := ir.Evaluate(e)
	if known == nil && refusal == nil {
		return value(at, e)
	}
	return c.computed(at, known, refusal)
}

// computed turns the results of [ir.Evaluate] into an operand: known is the constant that it
// computed, and refusal, if not nil, says why the computation failed. It reports an error for a
// refusal, or for a constant that is too large.
func (c *checker) computed(at diag.Range, known ir.Expr, refusal *ir.Refusal) operand {
	if refusal != nil {
		c.errorf(at, "%s", refusal.Message).Hintf("%s", refusal.Hint)
		return invalid
	}
	switch x := value(at, known); {
	case x.kind() == ir.KindDuration:
		return c.to(x, x.Type()) // the conversion reports a duration that is out of range
	case x.kind().IsNumber() && x.kind() != ir.KindFloat:
		return c.number(at, x.Type(), known.(*ir.Const).Rat())
	default:
		return x
	}
}

func (x operand) isZero() bool {
	v := x.constant()
	return v != nil && v.Kind() != constant.String && v.Kind() != constant.Bool && constant.Sign(v) == 0
}

// isConstant reports whether x may be the value of a `const`.
func isConstant(x operand) bool {
	list, ok := x.Expr.(*listLiteral)
	return ok && list.constant || ir.IsConstant(x.Expr)
}

// reuse returns a copy of the constant x for a use at another position. An ir node must not have
// two parents.
func (c *checker) reuse(at diag.Range, x operand) operand {
	x.at = at
	switch e := x.Expr.(type) {
	case *ir.Const:
		x.Expr = &ir.Const{Node: c.node(at, e.Typ), Value: e.Value, Object: e.Object, Written: e.Written}
	case *ir.Data:
		x.Expr = &ir.Data{Node: c.node(at, e.Typ), Table: e.Table}
	case *ir.Time:
		x.Expr = &ir.Time{Node: c.node(at, e.Typ), Value: e.Value}
	}
	return x
}

// goConstant returns the value of a Go constant. An untyped one acts like a literal with the same
// value.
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
		return c.number(at, ir.Decimal, r)
	}
	// A constant this long, such as math.Pi, is an approximation anyway, and as a decimal it would
	// need slow math/big arithmetic.
	return c.number(at, ir.Float64, r)
}

// constantAs converts the constant x to the type t, or reports that it is out of range. The caller
// has checked that their kinds are compatible.
func (c *checker) constantAs(x operand, t types.Type) operand {
	if !x.ok() {
		return invalid
	}
	old := x.Expr.(*ir.Const)
	v := old.Value
	if x.kind() == ir.KindFloat && !types.Identical(old.Typ.Underlying(), t.Underlying()) {
		decimal, exact := old.Number()
		v = constant.Make(decimal)
		if !exact && t == ir.Real {
			return value(x.at, &ir.Convert{Node: c.node(x.at, t), X: c.to(x, ir.Float64).Expr})
		}
	}
	v = ir.Represent(v, t)
	if v == nil {
		c.doesNotFit(x, t)
		return invalid
	}
	kind := ir.KindOf(t)
	if kind.IsInteger() && !ir.FitsEverywhere(v, t) {
		if !c.spellable(x.at, t) {
			return invalid
		}
		// Convert at run time. As a constant int, this value would not compile for 32-bit machines.
		return value(x.at, &ir.Convert{Node: c.node(x.at, t), X: c.constant(x.at, widest(t), v).Expr})
	}
	converted := &ir.Const{Node: c.node(x.at, t), Value: v, Written: old.Written}
	if object := old.Object; object != nil {
		basic, _ := object.Type().(*types.Basic)
		untyped := basic != nil && basic.Info()&types.IsUntyped != 0
		if types.Identical(object.Type(), t) || untyped && !kind.IsFloating() && kind != ir.KindDecimal {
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

// widest returns int64 if that holds every value of the integer type t, and otherwise uint64.
func widest(t types.Type) types.Type {
	if ir.Fits(t, ir.Int64) {
		return ir.Int64
	}
	return ir.Uint64
}
