package exact

import (
	"math/big"
	"math/bits"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// Every Decimal that reaches a user's Go code is normalized, which makes equal numbers identical in Go.
// It has the first of these forms that can hold it:
//
//  1. An int64 over the least possible power of ten: 4.90 is 49/10, and 1/8 is 125/1000.
//  2. Two int64s in lowest terms: 2/6 is 1/3.
//  3. The bytes of a big.Rat, which is in lowest terms.
//
// The first form spares amounts of money the search for a greatest common divisor.

// Ratio returns num/den. It panics if den is 0.
func Ratio(num, den int64) Decimal {
	// den is usually a power of ten already. 10^n ends in n binary zeros.
	if places := bits.TrailingZeros64(uint64(den)); places < len(tens) && den == tens[places] {
		return trimmed(num, places)
	}
	if x, ok := overPowerOfTen(num, den); ok {
		return x
	}
	if den <= 0 {
		return fromRat(big.NewRat(num, den))
	}
	lowest := fraction(num, den).reduced()
	if x, ok := overPowerOfTen(lowest.num, lowest.Den()); ok {
		return x
	}
	return lowest
}

// Literal is [Ratio] for the constants of generated code. The generator has already normalized
// num/den, so the call costs nothing. It calls no other function, so that Go can lay out a table of
// decimals while it compiles.
func Literal(num, den int64) Decimal { return Decimal{num: num, denLessOne: den - 1} }

// RatioRaw is [Ratio] with a raw result, for generated code only. den must be positive. A raw decimal has
// the right value but is not normalized, so Go's == must never see it. It may be an operand of arithmetic,
// Compare, a rounding or a conversion, but not of Abs, Min or Max, which can return their operand, nor of Equals.
func RatioRaw(num, den int64) Decimal { return fraction(num, den) }

// overPowerOfTen returns num/den as an int64 over the least possible power of ten. ok is false if
// den does not divide 10^18, or if the new numerator would overflow.
func overPowerOfTen(num, den int64) (x Decimal, ok bool) {
	// den must be 2^twos * 5^fives. Each factor of five adds 2.32 bits, and 111/256 is about 1/2.32.
	twos := bits.TrailingZeros64(uint64(den))
	odd := den >> twos
	fives := bits.Len64(uint64(odd)) * 111 >> 8
	places := max(twos, fives)
	if places >= len(tens) || odd != tens[fives]>>fives {
		return Decimal{}, false
	}
	if twos != fives {
		factor := tens[places-fives] >> (places - fives) << (places - twos) // tens[places] / den, without dividing
		if num, ok = rulegen.Mul(num, factor); !ok {
			return Decimal{}, false
		}
	}
	return trimmed(num, places), true
}

// trimmed returns num / 10^places, normalized by dropping the trailing zeros of num.
func trimmed(num int64, places int) Decimal {
	for places > 0 && num%10 == 0 {
		num, places = num/10, places-1
	}
	return fraction(num, tens[places])
}

// tens are the powers of ten that fit in an int64.
var tens = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// fraction returns num/den as given, which may not be the one representation that Go's == needs of
// a Decimal. It is for intermediate results, which == never sees.
func fraction(num, den int64) Decimal { return Decimal{num: num, denLessOne: den - 1} }

// normalized returns the one representation of the number x, which may have come from [fraction].
func (x Decimal) normalized() Decimal {
	if x.denLessOne == 0 { // an integer, or a large number
		return x
	}
	return Ratio(x.num, x.Den())
}

// reduced returns x, which must not be large, in lowest terms.
func (x Decimal) reduced() Decimal {
	common := gcd(x.num, x.Den())
	return fraction(x.num/common, x.Den()/common)
}

// gcd returns the greatest common divisor of two numbers, by the binary algorithm.
func gcd(a, positive int64) int64 {
	m, n := magnitude(a), uint64(positive)
	commonTwos := bits.TrailingZeros64(m | n)
	n >>= bits.TrailingZeros64(n)
	for m != 0 && n != 1 {
		m >>= bits.TrailingZeros64(m)
		m, n = max(m, n)-min(m, n), min(m, n)
	}
	return int64(n << commonTwos)
}

// fromRat returns r as a normalized decimal, which shares no memory with r.
func fromRat(r *big.Rat) Decimal {
	if r.Num().IsInt64() && r.Denom().IsInt64() {
		return Ratio(r.Num().Int64(), r.Denom().Int64())
	}
	encoded, _ := r.GobEncode() // fails only for a number of gigabytes
	return Decimal{num: int64(r.Sign()), large: string(encoded)}
}

// rat returns x as a new big.Rat.
func (x Decimal) rat() *big.Rat {
	if !x.isLarge() {
		return big.NewRat(x.num, x.Den())
	}
	r := new(big.Rat)
	_ = r.GobDecode([]byte(x.large)) // cannot fail on what GobEncode wrote
	return r
}
