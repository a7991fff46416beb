// Package exact does arithmetic as on paper: on fractions, and on the decimals that floats stand
// for. A fraction is two machine words, and allocates only while its lowest terms do not fit in them.
package exact

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// Decimal is the type decimal of rules: an exact, immutable number. The zero value is 0.
//
// Programs make one with [Parse], [MustParse], [Int] or [Ratio]. It has the methods [Decimal.Add],
// [Decimal.Sub], [Decimal.Mul], [Decimal.Neg], [Decimal.Compare], [Decimal.Sign],
// [Decimal.Fixed] and [Decimal.Float64], and is a number in JSON.
//
//rulegen:partial
//rulegen:offer Parse MustParse Int Ratio
//rulegen:offer Decimal.Add Decimal.Sub Decimal.Mul Decimal.Neg Decimal.Compare Decimal.Sign Decimal.Fixed Decimal.Float64
//rulegen:offer Decimal.Format Decimal.MarshalJSON Decimal.UnmarshalJSON Decimal.MarshalText Decimal.UnmarshalText
type Decimal struct {
	// num/den need not be in lowest terms: reducing costs more than the arithmetic, so it waits
	// until a result would not fit.
	num        int64
	denLessOne int64
	large      *big.Rat // if not nil, the value
}

// Small reports whether x is Num/Den, where both lie in [-2^width, 2^width). width must be under 63.
func (x Decimal) Small(width uint) bool {
	return x.large == nil && rulegen.Small(x.num, width) && x.Den() < 1<<width
}

// Num returns the numerator of a [Decimal.Small] fraction, not always in lowest terms.
func (x Decimal) Num() int64 { return x.num }

// Den returns the denominator that goes with [Decimal.Num]. It is positive.
func (x Decimal) Den() int64 { return x.denLessOne + 1 }

// Int returns n as a fraction.
func Int(n int64) Decimal { return Decimal{num: n} }

// Uint returns n as a fraction.
func Uint(n uint64) Decimal {
	if n > math.MaxInt64 {
		return Decimal{large: new(big.Rat).SetUint64(n)}
	}
	return Int(int64(n))
}

// Ratio returns num/den. den must be positive.
func Ratio(num, den int64) Decimal { return Decimal{num: num, denLessOne: den - 1} }

// Constant returns the fraction that text, such as "1/3", spells. It is for the constants of
// generated code that are too long for Ratio, and gives 0 for other text.
func Constant(text string) Decimal {
	r, ok := new(big.Rat).SetString(text)
	if !ok {
		return Decimal{}
	}
	return fromRat(r)
}

func fromRat(r *big.Rat) Decimal {
	if r.Num().IsInt64() && r.Denom().IsInt64() {
		return Ratio(r.Num().Int64(), r.Denom().Int64())
	}
	return Decimal{large: r}
}

// rat returns x as a big.Rat, which the caller must not change.
func (x Decimal) rat() *big.Rat {
	if x.large != nil {
		return x.large
	}
	return big.NewRat(x.num, x.Den())
}

// Add returns x + y.
func (x Decimal) Add(y Decimal) Decimal {
	if x.large == nil && y.large == nil {
		if x.denLessOne < y.denLessOne {
			x, y = y, x
		}
		// Of two decimals, one has a denominator that serves both.
		if factor := x.Den() / y.Den(); factor*y.Den() == x.Den() {
			scaled, fits := rulegen.Mul(y.num, factor)
			if num, ok := rulegen.Add(x.num, scaled); ok && fits {
				return Ratio(num, x.Den())
			}
		}
		left, leftFits := rulegen.Mul(x.num, y.Den())
		right, rightFits := rulegen.Mul(y.num, x.Den())
		den, denFits := rulegen.Mul(x.Den(), y.Den())
		if num, ok := rulegen.Add(left, right); ok && leftFits && rightFits && denFits {
			return Ratio(num, den)
		}
		if sum, ok := addReduced(x.reduced(), y.reduced()); ok {
			return sum
		}
	}
	return capped(new(big.Rat).Add(x.rat(), y.rat()))
}

// addReduced adds over the least common denominator.
func addReduced(x, y Decimal) (Decimal, bool) {
	common := gcd(x.Den(), y.Den())
	left, leftFits := rulegen.Mul(x.num, y.Den()/common)
	right, rightFits := rulegen.Mul(y.num, x.Den()/common)
	den, denFits := rulegen.Mul(x.Den(), y.Den()/common)
	num, ok := rulegen.Add(left, right)
	return Ratio(num, den), ok && leftFits && rightFits && denFits
}

// Sub returns x - y.
func (x Decimal) Sub(y Decimal) Decimal { return x.Add(y.Neg()) }

// Mul returns x * y.
func (x Decimal) Mul(y Decimal) Decimal {
	if x.large == nil && y.large == nil {
		num, numFits := rulegen.Mul(x.num, y.num)
		den, denFits := rulegen.Mul(x.Den(), y.Den())
		if numFits && denFits {
			return Ratio(num, den)
		}
		x, y = x.reduced(), y.reduced()
		a, b := Ratio(x.num, y.Den()).reduced(), Ratio(y.num, x.Den()).reduced()
		num, numFits = rulegen.Mul(a.num, b.num)
		den, denFits = rulegen.Mul(a.Den(), b.Den())
		if numFits && denFits {
			return Ratio(num, den)
		}
	}
	return capped(new(big.Rat).Mul(x.rat(), y.rat()))
}

// Div returns x / y. y must not be 0.
func (x Decimal) Div(y Decimal) Decimal {
	switch {
	case y.large != nil || y.num == math.MinInt64:
		return capped(new(big.Rat).Quo(x.rat(), y.rat()))
	case y.num < 0:
		return x.Mul(Ratio(-y.Den(), -y.num))
	}
	return x.Mul(Ratio(y.Den(), y.num))
}

// Neg returns -x.
func (x Decimal) Neg() Decimal {
	if x.large != nil || x.num == math.MinInt64 {
		return fromRat(new(big.Rat).Neg(x.rat()))
	}
	return Ratio(-x.num, x.Den())
}

// Abs returns the magnitude of x.
func (x Decimal) Abs() Decimal {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// Sign returns -1, 0 or 1.
func (x Decimal) Sign() int {
	if x.large != nil {
		return x.large.Sign()
	}
	return cmp.Compare(x.num, 0)
}

// Compare returns the sign of x - y.
func (x Decimal) Compare(y Decimal) int64 {
	if x.large != nil || y.large != nil {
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

// wideProduct returns all 128 bits of a product.
func wideProduct(a, positive int64) (high int64, low uint64) {
	unsignedHigh, low := bits.Mul64(uint64(a), uint64(positive))
	return int64(unsignedHigh) - (a>>63)&positive, low
}

func (x Decimal) reduced() Decimal {
	common := gcd(x.num, x.Den())
	return Ratio(x.num/common, x.Den()/common)
}

func gcd(a, positive int64) int64 {
	m, n := magnitude(a), uint64(positive)
	for m != 0 {
		m, n = n%m, m
	}
	return int64(n)
}

func magnitude(a int64) uint64 {
	if a < 0 {
		return -uint64(a)
	}
	return uint64(a)
}
