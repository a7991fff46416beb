package ir

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"math/big"
	"slices"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/exact"
)

// Value is an argument or the result of an operation on constants. Only the field for its kind is
// set. A duration is a Number of nanoseconds, and a date is a Time.
type Value struct {
	Bool   bool
	Text   string
	Number exact.Decimal
	Time   time.Time
	// isLongFloat says that Number is the binary value of a float64, not an exact decimal; see [Const.Number].
	isLongFloat bool
}

// Refusal says why an operation on constants is sure to fail.
type Refusal struct {
	Message, Hint string
	Arg           int // the index of the built-in's argument that is at fault
}

// Evaluate computes e if all its operands are constants, and otherwise returns nil, nil. It returns
// a Refusal if the operation would fail.
//
// Numeric operands may have any numeric type. An integer result may be out of the range of e's
// type, which the caller must check. Arithmetic on a float of over 15 digits gives a constant of
// type float64.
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
		result.Number = args[0].Number.Neg()
	case *Arith:
		return evaluateArith(e, args[0], args[1])
	case *Compare:
		result.Bool = CompareConstants(e.X, e.Op, e.Y)
	case *InSet:
		result.Bool = slices.ContainsFunc(e.Set.Values, func(c *Const) bool { return CompareConstants(e.X, token.EQL, c) })
	case *TimeAdd:
		move := rulegen.TimeAdd
		if e.Subtract {
			move = rulegen.TimeSub
		}
		nanoseconds, _ := args[1].Number.Trunc()
		if result.Time, known = move(args[0].Time, time.Duration(nanoseconds)); !known {
			return nil, nil
		}
	case *TimeSub:
		between, fits := rulegen.TimeBetween(args[0].Time, args[1].Time)
		if !fits {
			return nil, &Refusal{Message: "overflow: " + e.Quote() + " is longer than the longest duration, about 292 years"}
		}
		result = integerValue(int64(between))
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
	return numberValue(c)
}

// at returns v as a constant expression with the position and type of node. It returns a Refusal if
// that type is a float too small to hold v.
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
		value = Represent(constant.Make(v.rat()), node.Typ)
		if value == nil {
			return nil, tooLarge(node)
		}
	default:
		number := v.rat()
		value = constant.Make(number)
		if number.IsInt() {
			value = constant.Make(number.Num())
		}
	}
	return &Const{Node: node, Value: value}, nil
}

func tooLarge(node Node) *Refusal {
	return &Refusal{Message: "overflow: " + node.Quote() + " is too large"}
}

// CompareConstants reports whether `x op y` holds. x and y must both be a [Const], or both a
// [Time].
func CompareConstants(x Expr, op token.Token, y Expr) bool {
	if t, ok := x.(*Time); ok {
		return constant.Compare(constant.MakeInt64(int64(t.Value.Compare(y.(*Time).Value))), op, constant.MakeInt64(0))
	}
	return constant.Compare(x.(*Const).Value, op, y.(*Const).Value)
}

// Represent converts the constant v to the type t, rounding it if t is a float. It returns nil if t
// cannot hold v on any platform. For int, it allows 64 bits.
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
