package valueset

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"math/big"
	"time"

	"github.com/rulegen/rulegen/ir"
)

// Kind says how the values of a type become ordinals.
type Kind uint8

// The kinds of scale.
const (
	Bool    Kind = iota // false is 0 and true is 1
	Int                 // a signed integer or duration, plus 1<<63
	Uint                // itself
	Float               // 1<<63 plus or minus the bits of its magnitude; NaN comes after +Inf
	Time                // nanoseconds since 1970 as an Int; the far past and future are one ordinal each
	Date                // its [ir.DayNumber]
	Decimal             // as an Int: twice the millionths, rounded down, plus 1 if that rounds; the far ends are one ordinal each
	Text                // how many of the scale's Bounds are at most the string
	Tags                // the elements of a slice or the keys of a map, which have no ordinal
)

// A Scale numbers the values of one type.
type Scale struct {
	Kind   Kind
	Domain Set      // the ordinals that a value can have
	Bounds []string // of Text: ascending, and not ""
}

// ScaleOf returns the scale for type t, if there can be one. One of Text awaits [Scale.Divide].
func ScaleOf(t types.Type) (Scale, bool) {
	between := func(kind Kind, lo, hi uint64) (Scale, bool) { return Scale{Kind: kind, Domain: Set{{lo, hi}}}, true }
	switch ir.KindOf(t) {
	case ir.KindBool:
		return between(Bool, 0, 1)
	case ir.KindSigned, ir.KindDuration:
		_, bits := ir.Bits(t)
		half := uint64(1) << (bits - 1)
		return between(Int, ordinalZero-half, ordinalZero+(half-1))
	case ir.KindUnsigned:
		_, bits := ir.Bits(t)
		return between(Uint, 0, math.MaxUint64>>(64-bits))
	case ir.KindFloat:
		return between(Float, floatOrdinal(math.Inf(-1)), ordinalNaN)
	case ir.KindFraction:
		return between(Decimal, 0, math.MaxUint64)
	case ir.KindTime:
		return between(Time, 0, math.MaxUint64)
	case ir.KindDate:
		return between(Date, 0, ir.LastDay)
	case ir.KindString:
		return between(Text, 0, 0)
	}
	return Scale{}, false
}

// DecimalSteps is how many values between two integers a Decimal can place. The runtime has the same.
const DecimalSteps = 1_000_000

// NotNegative is the ordinals of an Int from zero on.
var NotNegative = Set{{ordinalZero, math.MaxUint64}}

const (
	ordinalZero = 1 << 63
	ordinalInf  = ordinalZero + 0x7FF<<52
	ordinalNaN  = ordinalInf + 1
)

func floatOrdinal(v float64) uint64 {
	magnitude := math.Float64bits(math.Abs(v))
	if v < 0 {
		return ordinalZero - magnitude
	}
	return ordinalZero + magnitude
}

// Compare returns the ordinals that stand in relation op to an [ir.Const] or [ir.Time],
// or false if s cannot place it. op is not NEQ.
func (s *Scale) Compare(op token.Token, limit ir.Expr) (Set, bool) {
	at, exact, ok := ordinalOf(s.Kind, limit)
	if !ok {
		return nil, false
	}
	lo, hi := uint64(0), uint64(math.MaxUint64)
	if s.Kind == Float {
		hi = ordinalInf
	}
	switch {
	case op == token.EQL && !exact, op == token.LSS && exact && at == lo, (op == token.GTR || op == token.GEQ && !exact) && at == hi:
		return nil, true
	case op == token.EQL:
		lo, hi = at, at
	case op == token.LSS && exact:
		hi = at - 1
	case op == token.LSS, op == token.LEQ:
		hi = at
	case op == token.GEQ && exact:
		lo = at
	default:
		lo = at + 1
	}
	return s.Domain.Intersect(Set{{lo, hi}}), true
}

// ordinalOf returns the greatest ordinal of a kind whose value is at most a constant,
// and whether its value is that constant.
func ordinalOf(kind Kind, limit ir.Expr) (ordinal uint64, exact, ok bool) {
	if t, isTime := limit.(*ir.Time); isTime && kind == Date {
		return uint64(ir.DayNumber(t.Value)), true, true
	} else if isTime {
		// Well inside the years that nanoseconds can count, which are 1678 to 2262.
		ok = t.Value.After(time.Unix(-9e9, 0)) && t.Value.Before(time.Unix(9e9, 0))
		return uint64(t.Value.UnixNano()) + ordinalZero, true, ok && kind == Time
	}
	c := limit.(*ir.Const)
	switch kind {
	case Bool:
		if constant.BoolVal(c.Value) {
			ordinal = 1
		}
		return ordinal, true, true
	case Float:
		v, exact := constant.Float64Val(c.Value)
		return floatOrdinal(v), true, exact
	case Decimal:
		// An odd ordinal stands for many values, so no constant can have one.
		steps := new(big.Rat).Mul(c.Rat(), big.NewRat(DecimalSteps, 1))
		return uint64(2*steps.Num().Int64()) + ordinalZero, true, steps.IsInt() && steps.Num().BitLen() < 62
	case Int, Uint:
		if kind == Int && c.Value.Kind() == constant.Int {
			v, fits := constant.Int64Val(c.Value)
			return uint64(v) + ordinalZero, true, fits
		}
		value := c.Rat()
		floor := new(big.Int).Div(value.Num(), value.Denom())
		if kind == Int {
			return uint64(floor.Int64()) + ordinalZero, value.IsInt(), floor.IsInt64()
		}
		return floor.Uint64(), value.IsInt(), floor.IsUint64()
	}
	return 0, false, false
}
