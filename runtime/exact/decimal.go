// Package exact has the type decimal of rules, and the exact arithmetic that rules do on decimals
// and floats. A number whose numerator and denominator fit in 64 bits needs no allocation. Longer
// numbers use math/big.
package exact

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// Decimal is the type decimal of rules: an exact, immutable number. The zero value is 0. Each
// number has one representation, so Go's == compares decimals, and they can be the keys of a map.
//
// Programs make one with [Parse], [MustParse], [Int] or [Ratio]. It has the methods [Decimal.Add],
// [Decimal.Sub], [Decimal.Mul], [Decimal.Neg], [Decimal.Compare], [Decimal.Sign],
// [Decimal.Fixed] and [Decimal.Float64], and is a number in JSON. It also works with database/sql and encoding/gob.
//
//rulegen:partial
//rulegen:offer Parse MustParse Int Ratio
//rulegen:offer Decimal.Add Decimal.Sub Decimal.Mul Decimal.Neg Decimal.Compare Decimal.Sign Decimal.Fixed Decimal.Float64
//rulegen:offer Decimal.Format Decimal.MarshalJSON Decimal.UnmarshalJSON Decimal.MarshalText Decimal.UnmarshalText
//rulegen:offer Decimal.Value Decimal.Scan Decimal.GobEncode Decimal.GobDecode
type Decimal struct {
	// Modules read each other's decimals in place. So if the meaning of a field changes, its name must change too.

	// num is the numerator, or only the sign of a large number. The generator recognizes the type by this tag.
	num        int64  `predeclared:"decimal"`
	denLessOne int64  // the denominator minus 1, so that the zero value is 0/1
	large      string // the bytes of a big.Rat, if num and den cannot hold the number; == compares a string by content
}

func (x Decimal) isLarge() bool { return x.large != "" }

// Small reports whether the numerator and the denominator of x both lie in [-2^width, 2^width).
// Generated code then computes with [Decimal.Num] and [Decimal.Den] as plain integers. width must be under 63.
func (x Decimal) Small(width uint) bool {
	return !x.isLarge() && rulegen.Small(x.num, width) && x.Den() < 1<<width
}

// Num returns the numerator of a decimal for which [Decimal.Small] holds. For 2.5 it is 25.
func (x Decimal) Num() int64 { return x.num }

// Den returns the denominator that goes with [Decimal.Num]. It is positive. For 2.5 it is 10.
func (x Decimal) Den() int64 { return x.denLessOne + 1 }

// Int returns n as a decimal.
func Int(n int64) Decimal { return Decimal{num: n} }

// Uint returns n as a decimal.
func Uint(n uint64) Decimal {
	if n > math.MaxInt64 {
		return fromRat(new(big.Rat).SetUint64(n))
	}
	return Int(int64(n))
}

// Constant returns the number that text spells, such as "1/3", or 0 if text is not a number.
func Constant(text string) Decimal {
	r, ok := new(big.Rat).SetString(text)
	if !ok {
		return Decimal{}
	}
	return fromRat(r)
}

// Add returns x + y.
func (x Decimal) Add(y Decimal) Decimal { return x.AddRaw(y).normalized() }

// Sub returns x - y.
func (x Decimal) Sub(y Decimal) Decimal { return x.SubRaw(y).normalized() }

// Mul returns x * y.
func (x Decimal) Mul(y Decimal) Decimal {
	if x.Small(31) && y.Small(31) { // so neither product can overflow
		return Ratio(x.num*y.num, x.Den()*y.Den())
	}
	return x.MulRaw(y).normalized()
}

// Div returns x / y. y must not be 0.
func (x Decimal) Div(y Decimal) Decimal { return x.DivRaw(y).normalized() }

// Neg returns -x.
func (x Decimal) Neg() Decimal { return x.negated().normalized() }

// AddRaw is [Decimal.Add] with a raw result, for generated code only: see [RatioRaw].
func (x Decimal) AddRaw(y Decimal) Decimal { return sum(x, y, Decimal.alignedSum) }

// sum adds numerators of at most 62 bits over equal denominators, as in most steps of a running sum.
// Otherwise it calls general, which is a parameter so that Go inlines sum, as it does [order].
func sum(x, y Decimal, general func(x, y Decimal) Decimal) Decimal {
	if x.denLessOne == y.denLessOne && len(x.large) == -len(y.large) && (x.num+1<<62)|(y.num+1<<62) >= 0 {
		x.num += y.num
		return x
	}
	return general(x, y)
}

// alignedSum returns x + y, not normalized. Amounts of money take a fast path, which needs no division
// and no test for overflow: the numerators have at most 36 bits, and the denominators are powers of ten
// up to 10^7.
func (x Decimal) alignedSum(y Decimal) Decimal {
	if !x.isLarge() && !y.isLarge() && uint64((x.num+1<<36)|(y.num+1<<36)) < 1<<37 {
		// 10^n ends in n binary zeros.
		xPlaces, yPlaces := bits.TrailingZeros64(uint64(x.Den()))&7, bits.TrailingZeros64(uint64(y.Den()))&7
		if x.Den() == tens[xPlaces] && y.Den() == tens[yPlaces] {
			places := max(xPlaces, yPlaces)
			return fraction(x.num*tens[places-xPlaces]+y.num*tens[places-yPlaces], tens[places])
		}
	}
	return x.plus(y)
}

// SubRaw is [Decimal.Sub] with a raw result, for generated code only: see [RatioRaw].
func (x Decimal) SubRaw(y Decimal) Decimal {
	if y.isLarge() || y.num == math.MinInt64 {
		return x.plus(y.negated())
	}
	return x.alignedSum(fraction(-y.num, y.Den())) // repeats the quick case of negated, to save a call
}

// plus returns x + y, not normalized, for any denominators.
func (x Decimal) plus(y Decimal) Decimal {
	if !x.isLarge() && !y.isLarge() {
		if x.num == 0 { // as at the start of every sum
			return y
		}
		if x.denLessOne == y.denLessOne { // as in most later steps of a sum of floats
			if num, ok := rulegen.Add(x.num, y.num); ok {
				return fraction(num, x.Den())
			}
		}
		if x.denLessOne < y.denLessOne {
			x, y = y, x
		}
		// The denominators are usually powers of ten, so the greater is a multiple of the lesser.
		if factor := x.Den() / y.Den(); factor*y.Den() == x.Den() {
			scaled, fits := rulegen.Mul(y.num, factor)
			if num, ok := rulegen.Add(x.num, scaled); ok && fits {
				return fraction(num, x.Den())
			}
		}
		left, leftFits := rulegen.Mul(x.num, y.Den())
		right, rightFits := rulegen.Mul(y.num, x.Den())
		den, denFits := rulegen.Mul(x.Den(), y.Den())
		if num, ok := rulegen.Add(left, right); ok && leftFits && rightFits && denFits {
			return fraction(num, den)
		}
		if sum, ok := addReduced(x.reduced(), y.reduced()); ok {
			return sum
		}
	}
	return capped(new(big.Rat).Add(x.rat(), y.rat()))
}

// addReduced adds x and y over their least common denominator, and reports whether the sum fits in 64 bits.
func addReduced(x, y Decimal) (Decimal, bool) {
	common := gcd(x.Den(), y.Den())
	left, leftFits := rulegen.Mul(x.num, y.Den()/common)
	right, rightFits := rulegen.Mul(y.num, x.Den()/common)
	den, denFits := rulegen.Mul(x.Den(), y.Den()/common)
	num, ok := rulegen.Add(left, right)
	return fraction(num, den), ok && leftFits && rightFits && denFits
}

// MulRaw is [Decimal.Mul] with a raw result, for generated code only: see [RatioRaw].
func (x Decimal) MulRaw(y Decimal) Decimal {
	if !x.isLarge() && !y.isLarge() {
		num, numFits := rulegen.Mul(x.num, y.num)
		den, denFits := rulegen.Mul(x.Den(), y.Den())
		if numFits && denFits {
			return fraction(num, den)
		}
		// Cancel all common factors, and try again.
		x, y = x.reduced(), y.reduced()
		a, b := fraction(x.num, y.Den()).reduced(), fraction(y.num, x.Den()).reduced()
		num, numFits = rulegen.Mul(a.num, b.num)
		den, denFits = rulegen.Mul(a.Den(), b.Den())
		if numFits && denFits {
			return fraction(num, den)
		}
	}
	return capped(new(big.Rat).Mul(x.rat(), y.rat()))
}

// DivRaw is [Decimal.Div] with a raw result, for generated code only: see [RatioRaw].
func (x Decimal) DivRaw(y Decimal) Decimal {
	switch {
	case y.isLarge() || y.num == math.MinInt64:
		return capped(new(big.Rat).Quo(x.rat(), y.rat()))
	case y.num < 0:
		return x.MulRaw(fraction(-y.Den(), -y.num))
	}
	return x.MulRaw(fraction(y.Den(), y.num))
}

// negated is [Decimal.Neg], except that the result is not normalized.
func (x Decimal) negated() Decimal {
	if x.isLarge() || x.num == math.MinInt64 {
		return fromRat(new(big.Rat).Neg(x.rat()))
	}
	return fraction(-x.num, x.Den())
}

// Abs returns the absolute value of x.
func (x Decimal) Abs() Decimal {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// Sign returns -1, 0 or 1 as x is negative, zero or positive.
func (x Decimal) Sign() int { return cmp.Compare(x.num, 0) }

// Compare returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Decimal) Compare(y Decimal) int64 {
	if x.isLarge() || y.isLarge() {
		return int64(x.rat().Cmp(y.rat()))
	}
	leftHigh, leftLow := wideProduct(x.num, y.Den())
	rightHigh, rightLow := wideProduct(y.num, x.Den())
	if leftHigh != rightHigh {
		return int64(cmp.Compare(leftHigh, rightHigh))
	}
	return int64(cmp.Compare(leftLow, rightLow))
}

// Min returns the lesser of x and y.
func (x Decimal) Min(y Decimal) Decimal {
	if y.Compare(x) < 0 {
		return y
	}
	return x
}

// Max returns the greater of x and y.
func (x Decimal) Max(y Decimal) Decimal {
	if y.Compare(x) > 0 {
		return y
	}
	return x
}

// wideProduct returns a * positive as the two halves of a signed 128-bit integer.
func wideProduct(a, positive int64) (high int64, low uint64) {
	unsignedHigh, low := bits.Mul64(uint64(a), uint64(positive))
	return int64(unsignedHigh) - (a>>63)&positive, low
}

// magnitude returns the absolute value of a. It is right for the least int64 too.
func magnitude(a int64) uint64 {
	if a < 0 {
		return -uint64(a)
	}
	return uint64(a)
}
