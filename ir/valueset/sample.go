package valueset

import (
	"go/constant"
	"math"
	"math/big"
	"slices"
	"sort"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rulegen/rulegen/ir"
)

// NaN is the expression that stands for a float NaN, which no Go constant can represent. Compare
// with it by identity.
var NaN ir.Expr = &ir.Nil{Node: ir.Node{Typ: ir.Float64}}

// Has reports whether an ordinal is in s.
func (s Set) Has(ordinal uint64) bool {
	s = s.from(ordinal)
	return len(s) > 0 && s[0].Lo <= ordinal
}

// Meets reports whether s and t have an ordinal in common.
func (s Set) Meets(t Set) bool {
	if len(s) == 1 && len(t) == 1 {
		return s[0].Lo <= t[0].Hi && t[0].Lo <= s[0].Hi
	}
	if len(s) > len(t) {
		s, t = t, s
	}
	for _, span := range s {
		t = t.from(span.Lo)
		if len(t) > 0 && t[0].Lo <= span.Hi {
			return true
		}
	}
	return false
}

// Ordinal returns the ordinal of a value, which is an [ir.Const], an [ir.Time] or [NaN]. It returns
// false if the scale has no ordinal for the value.
func (s *Scale) Ordinal(value ir.Expr) (uint64, bool) {
	switch {
	case value == NaN:
		return ordinalNaN, s.Kind == Float
	case s.Kind == Text:
		text := constant.StringVal(value.(*ir.Const).Value)
		return uint64(sort.Search(len(s.Bounds), func(i int) bool { return s.Bounds[i] > text })), true
	case s.Kind == Decimal:
		steps := new(big.Rat).Mul(value.(*ir.Const).Rat(), big.NewRat(DecimalSteps, 1))
		floor := new(big.Int).Div(steps.Num(), steps.Denom())
		ordinal := uint64(2*floor.Int64()) + ordinalZero
		if !steps.IsInt() {
			ordinal++
		}
		return ordinal, floor.BitLen() < 62
	}
	ordinal, exact, ok := ordinalOf(s.Kind, value)
	return ordinal, exact && ok
}

// maxSampled is how many spans at each end of a set are used for samples.
const maxSampled = 3

// Samples returns a few untyped constants whose ordinals are in set, for use in examples. They lie
// near the edges of the set, and the more natural ones (round, not negative) come first. Numbers
// are multiples of unit where possible.
func (s *Scale) Samples(set Set, unit int64) []ir.Expr {
	spans := set
	if len(set) > 2*maxSampled {
		spans = slices.Concat(set[:maxSampled], set[len(set)-maxSampled:])
	}
	var samples, odd []ir.Expr
	for _, span := range spans {
		switch s.Kind {
		case Bool:
			samples = append(samples, &ir.Const{Value: constant.MakeBool(span.Lo == 1)})
		case Text:
			lo, _ := s.between(span)
			lo = strings.TrimSuffix(lo, "\x00")
			if lo != "" && utf8.ValidString(lo) {
				samples, odd = append(samples, textSample(lo)), append(odd, textSample(lo+"x"))
			}
		default:
			for _, sample := range s.nearEdges(span, unit) {
				if c, ok := sample.(*ir.Const); ok && constant.Sign(c.Value) < 0 {
					odd = append(odd, sample)
				} else {
					samples = append(samples, sample)
				}
			}
		}
	}
	switch s.Kind {
	case Text:
		samples, odd = append(samples, textSample("other")), append(odd, textSample(""))
	case Float:
		odd = append(odd, NaN)
	}
	return slices.DeleteFunc(append(samples, odd...), func(sample ir.Expr) bool {
		ordinal, ok := s.Ordinal(sample)
		return !ok || !set.Has(ordinal)
	})
}

func textSample(text string) ir.Expr { return &ir.Const{Value: constant.MakeString(text)} }

// nearEdges returns constants at and around both ends of span. For each end, it gives the two
// surrounding multiples of unit, then of unit/10 and so on, and last the end's own value. It skips
// an end that is merely the end of the type's range, unless span has only one value.
func (s *Scale) nearEdges(span Span, unit int64) (values []ir.Expr) {
	finest := int64(1) // the reciprocal of the smallest step
	if s.Kind == Float || s.Kind == Decimal {
		finest = 10 * DecimalSteps
	}
	domain := s.Domain.Hull()
	for _, edge := range []uint64{span.Lo, span.Hi} {
		at := s.number(edge)
		if at == nil || span.Lo != span.Hi && (edge == domain.Lo || edge == domain.Hi) {
			continue
		}
		for step := big.NewRat(unit, 1); step.Cmp(big.NewRat(1, finest)) >= 0; step.Quo(step, big.NewRat(10, 1)) {
			count := new(big.Rat).Quo(at, step)
			below := new(big.Rat).SetInt(new(big.Int).Div(count.Num(), count.Denom()))
			below.Mul(below, step)
			values = append(values, s.valueAt(below), s.valueAt(new(big.Rat).Add(below, step)))
		}
		values = append(values, s.valueAt(at))
	}
	return values
}

// number returns the approximate value of an ordinal as a number (of days for a date, of
// nanoseconds for a time), or nil for an infinity or NaN.
func (s *Scale) number(ordinal uint64) *big.Rat {
	signed := int64(ordinal - ordinalZero)
	switch s.Kind {
	case Uint, Date:
		return new(big.Rat).SetUint64(ordinal)
	case Decimal:
		return big.NewRat(signed, 2*DecimalSteps)
	case Float:
		return new(big.Rat).SetFloat64(math.Copysign(math.Float64frombits(uint64(max(signed, -signed))), float64(signed)))
	}
	return big.NewRat(signed, 1)
}

// valueAt returns number as a constant of the scale's kind. For a date, number counts days from
// 0001-01-01, and for a time, nanoseconds from 1970.
func (s *Scale) valueAt(number *big.Rat) ir.Expr {
	switch s.Kind {
	case Date:
		return &ir.Time{Value: ir.DateNumbered(number.Num().Int64())}
	case Time:
		return &ir.Time{Value: time.Unix(0, number.Num().Int64()).UTC()}
	case Float:
		nearest, _ := number.Float64()
		return &ir.Const{Value: constant.MakeFloat64(nearest)}
	}
	return &ir.Const{Value: constant.Make(number)}
}
