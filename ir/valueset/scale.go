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

// A Kind says how a [Scale] maps the values of a type to ordinals.
type Kind uint8

// The kinds of scale.
const (
	Bool  Kind = iota // false is 0 and true is 1
	Int               // a signed integer or a duration maps to its value plus 2^63
	Uint              // an unsigned integer is its own ordinal
	Float             // 2^63 plus or minus the bits of the magnitude; NaN comes after +Inf
	// nanoseconds since 1970, mapped as an Int; all times beyond that range share the first or last
	// ordinal
	Time
	Date // a date maps to its day number
	// k millionths map as the Int 2k, and all values between k and k+1 millionths as 2k+1; huge
	// values share the first or last ordinal
	Decimal
	Text // a text maps to the number of the scale's Bounds that are less than or equal to it
	Tags // the elements of a slice or the keys of a map, which have no ordinal
)

// A Scale maps the values of one type to ordinals: unsigned numbers that are in the same order.
type Scale struct {
	Kind   Kind
	Domain Set      // the ordinals that a value can have
	Bounds []string // for Text, the non-empty strings at which the ordinal steps up, in ascending order
}

// ScaleOf returns the scale for type t, or false if the type's values cannot be numbered. A Text
// scale is not usable until [Scale.Divide] has been called.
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
	case ir.KindDecimal:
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

// DecimalSteps is how many equal steps a Decimal scale divides each unit into. The runtime's
// Ordinal method of decimals must use the same number.
const DecimalSteps = 1_000_000

// NotNegative holds the ordinals of an Int scale whose values are zero or more.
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

// Compare returns the ordinals of the values x for which `x op limit` is true, where limit is an
// [ir.Const] or an [ir.Time]. It returns false if the scale has no ordinal for limit. op must not
// be NEQ.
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

// ordinalOf returns the greatest ordinal whose value is at most the constant limit. exact says that
// the value equals limit, and ok is false if a scale of this kind cannot represent limit.
func ordinalOf(kind Kind, limit ir.Expr) (ordinal uint64, exact, ok bool) {
	if t, isTime := limit.(*ir.Time); isTime && kind == Date {
		return uint64(ir.DayNumber(t.Value)), true, true
	} else if isTime {
		// Stay well inside the years 1678 to 2262, for which UnixNano is defined.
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
		// An odd ordinal stands for many values, so a limit must be a whole number of steps.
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
