package ir

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"math/big"
	"slices"
	"time"
)

// Value is a constant, in the field for its kind. A duration is a Number of nanoseconds.
type Value struct {
	Bool   bool
	Text   string
	Number *big.Rat // as on paper
	Time   time.Time
	long   bool // Number is that of a float which stands for no short decimal
}

// Refusal says why an operation on constants is sure to fail.
type Refusal struct {
	Message, Hint string
	Arg           int // which argument of a built-in is to blame
}

// Evaluate computes e if its operands are constants, and otherwise gives nil. Numbers need not
// have been converted to the type of e, and the result is exact even where that type is too small.
// Arithmetic on a float that stands for no decimal gives a float64.
func Evaluate(e Expr) (Expr, *Refusal) {
	var args []Value
	known := true
	Children(e, func(operand *Expr) {
		known = known && IsConstant(*operand)
		if known {
			args = append(args, valueOf(*operand))
		}
	})
	if !known {
		return nil, nil
	}
	var result Value
	switch e := e.(type) {
	case *Not:
		result.Bool = !args[0].Bool
	case *Neg:
		result.Number = new(big.Rat).Neg(args[0].Number)
	case *Arith:
		return evaluateArith(e)
	case *Compare:
		result.Bool = CompareConstants(e.X, e.Op, e.Y)
	case *InSet:
		result.Bool = slices.ContainsFunc(e.Set.Values, func(c *Const) bool { return CompareConstants(e.X, token.EQL, c) })
	case *TimeAdd:
		// In halves, because the least duration has no negative.
		d := time.Duration(args[1].Number.Num().Int64())
		half, rest := d/2, d-d/2
		if e.Subtract {
			half, rest = -half, -rest
		}
		result.Time = args[0].Time.Add(half).Add(rest)
	case *TimeSub:
		to, from := args[0].Time, args[1].Time
		result.Number = big.NewRat(to.Unix()-from.Unix(), 1)
		result.Number.Mul(result.Number, big.NewRat(int64(time.Second), 1))
		result.Number.Add(result.Number, big.NewRat(int64(to.Nanosecond()-from.Nanosecond()), 1))
	case *Builtin:
		if e.Form == nil || e.Form.Const == nil {
			return nil, nil
		}
		var refusal *Refusal
		result, refusal = e.Form.Const(args)
		if refusal != nil {
			refusal.Message = e.Args[refusal.Arg].Base().Quote() + " " + refusal.Message
			return nil, refusal
		}
	default:
		return nil, nil
	}
	return result.at(*e.Base())
}

// IsConstant reports whether e is a [Const] or a [Time].
func IsConstant(e Expr) bool {
	_, isConst := e.(*Const)
	_, isTime := e.(*Time)
	return isConst || isTime
}

func valueOf(e Expr) Value {
	c, ok := e.(*Const)
	switch {
	case !ok:
		return Value{Time: e.(*Time).Value}
	case c.Value.Kind() == constant.Bool:
		return Value{Bool: constant.BoolVal(c.Value)}
	case c.Value.Kind() == constant.String:
		return Value{Text: constant.StringVal(c.Value)}
	}
	number, exact := c.Paper()
	return Value{Number: number, long: !exact}
}

// at gives v in the place and type of node.
func (v Value) at(node Node) (Expr, *Refusal) {
	var value constant.Value
	switch KindOf(node.Typ) {
	case KindTime, KindDate:
		return &Time{Node: node, Value: v.Time}, nil
	case KindBool:
		value = constant.MakeBool(v.Bool)
	case KindString:
		value = constant.MakeString(v.Text)
	case KindFloat:
		value = Represent(constant.Make(v.Number), node.Typ)
		if value == nil {
			return nil, tooLarge(node)
		}
	default:
		value = constant.Make(v.Number)
		if v.Number.IsInt() {
			value = constant.Make(new(big.Int).Set(v.Number.Num()))
		}
	}
	return &Const{Node: node, Value: value}, nil
}

func tooLarge(node Node) *Refusal {
	return &Refusal{Message: "overflow: " + node.Quote() + " is too large for a floating-point number"}
}

// CompareConstants reports whether x op y holds, for two of [Const] or two of [Time].
func CompareConstants(x Expr, op token.Token, y Expr) bool {
	if t, ok := x.(*Time); ok {
		return constant.Compare(constant.MakeInt64(int64(t.Value.Compare(y.(*Time).Value))), op, constant.MakeInt64(0))
	}
	return constant.Compare(x.(*Const).Value, op, y.(*Const).Value)
}

func evaluateArith(e *Arith) (Expr, *Refusal) {
	node := e.Node
	x, exactX := e.X.(*Const).Paper()
	y, exactY := e.Y.(*Const).Paper()
	if !exactX || !exactY || e.Op == Pow && !y.IsInt() {
		node.Typ = Float64
		a, _ := x.Float64()
		b, _ := y.Float64()
		x, y = x.SetFloat64(a), y.SetFloat64(b)
		if x == nil || y == nil {
			return nil, tooLarge(node)
		}
	}
	switch {
	case (e.Op == Quo || e.Op == Div || e.Op == Rem) && y.Sign() == 0, e.Op == Pow && x.Sign() == 0 && y.Sign() < 0:
		return nil, &Refusal{Message: "division by zero"}
	case (e.Op == Shl || e.Op == Shr) && y.Sign() < 0:
		return nil, &Refusal{Message: "negative shift"}
	case e.Op == Pow && x.Sign() < 0 && !y.IsInt():
		return nil, &Refusal{Message: e.Quote() + " is not a number: a negative number has no such power"}
	}
	result, whole := new(big.Rat), new(big.Int)
	switch e.Op {
	case Add, Sub, Mul, Quo:
		[...]func(x, y *big.Rat) *big.Rat{Add: result.Add, Sub: result.Sub, Mul: result.Mul, Quo: result.Quo}[e.Op](x, y)
	case Pow:
		result = power(x, y)
		if result == nil {
			return nil, tooLarge(node)
		}
	case Shl, Shr:
		count, _ := y.Float64() // a longer shift would change nothing but the cost
		result.SetInt([...]func(*big.Int, uint) *big.Int{Shl: whole.Lsh, Shr: whole.Rsh}[e.Op](x.Num(), uint(min(count, maxExponent))))
	default:
		result.SetInt([...]func(x, y *big.Int) *big.Int{Div: whole.Quo, Rem: whole.Rem, BitAnd: whole.And, BitOr: whole.Or, BitXor: whole.Xor}[e.Op](x.Num(), y.Num()))
	}
	return Value{Number: result}.at(node)
}

// Represent returns the constant v as the type t holds it, which for a float means rounded. It
// returns nil if t has no such value on any platform.
func Represent(v constant.Value, t types.Type) constant.Value {
	switch kind := KindOf(t); {
	case kind == KindFloat:
		f, _ := constant.Float64Val(v)
		if bits, _ := Bits(t); bits == 32 {
			narrow, _ := constant.Float32Val(v)
			f = float64(narrow)
		}
		if math.IsInf(f, 0) {
			return nil
		}
		return constant.Make(new(big.Rat).SetFloat64(f))
	case kind.IsInteger() || kind == KindDuration:
		if _, most := Bits(t); !fitsBits(v, kind, most) {
			return nil
		}
		return constant.ToInt(v)
	}
	return v
}

// FitsEverywhere reports whether the integer or duration type t holds v on every platform.
func FitsEverywhere(v constant.Value, t types.Type) bool {
	least, _ := Bits(t)
	return fitsBits(v, KindOf(t), least)
}

func fitsBits(v constant.Value, kind Kind, bits int) bool {
	v = constant.ToInt(v)
	if v.Kind() != constant.Int {
		return false
	}
	if kind == KindUnsigned {
		return constant.Sign(v) >= 0 && constant.BitLen(v) <= bits
	}
	if constant.Sign(v) < 0 {
		v = constant.UnaryOp(token.XOR, v, 0)
	}
	return constant.BitLen(v) < bits
}
