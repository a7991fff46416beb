package exact

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// Floor returns the greatest integer that is not above x, and whether it fits in an int64.
func (x Decimal) Floor() (int64, bool) {
	if x.isLarge() {
		r := x.rat()
		return fit(new(big.Int).Div(r.Num(), r.Denom()))
	}
	if x.denLessOne == 0 {
		return x.num, true
	}
	return rulegen.FloorDiv(x.num, x.Den()), true
}

// Ceil returns the least integer that is not below x, and whether it fits in an int64.
func (x Decimal) Ceil() (int64, bool) {
	if x.isLarge() {
		r := x.rat()
		n := new(big.Int).Neg(r.Num())
		return fit(n.Neg(n.Div(n, r.Denom())))
	}
	return rulegen.CeilDiv(x.num, x.Den()), true
}

// Round returns the nearest integer, and whether it fits in an int64. A half goes away from zero.
func (x Decimal) Round() (int64, bool) {
	if x.isLarge() {
		r := x.rat()
		return fit(nearestInteger(r.Num(), r.Denom()))
	}
	n, rest := x.num/x.Den(), x.num%x.Den()
	if 2*magnitude(rest) >= uint64(x.Den()) {
		n += rest>>63 | 1
	}
	return n, true
}

// Trunc returns x rounded towards zero, and whether that fits in an int64.
func (x Decimal) Trunc() (int64, bool) {
	if x.Sign() < 0 {
		return x.Ceil()
	}
	return x.Floor()
}

func fit(n *big.Int) (int64, bool) { return n.Int64(), n.IsInt64() }

// Float64 returns the nearest float64, and whether it is finite.
func (x Decimal) Float64() (float64, bool) {
	if x.isLarge() {
		f, _ := x.rat().Float64()
		return f, !math.IsInf(f, 0)
	}
	if x.Small(53) { // num and den are exact as floats, so only the division rounds
		return float64(x.num) / float64(x.Den()), true
	}
	digits, exponent := x.leadingBits()
	return math.Ldexp(float64(digits), exponent), true
}

// Float32 returns the nearest float32, and whether it is finite.
func (x Decimal) Float32() (float32, bool) {
	if x.isLarge() {
		f, _ := x.rat().Float32()
		return f, !math.IsInf(float64(f), 0)
	}
	digits, exponent := x.leadingBits()
	// Replace the low 16 bits by one sticky bit. The float64 is then exact, and only the step to
	// float32 rounds.
	const low = 1<<16 - 1
	if digits&low != 0 {
		digits = digits&^low | (low + 1)
	}
	return float32(math.Ldexp(float64(digits), exponent)), true
}

// leadingBits approximates x, which is not large, as digits * 2^exponent, where digits has 62 or 63
// bits unless x is 0. The last bit is a sticky bit, set if any later bit of x is, so digits rounds
// to the same float as x.
func (x Decimal) leadingBits() (digits int64, exponent int) {
	num, den := magnitude(x.num), uint64(x.Den())
	numShift, denShift := bits.LeadingZeros64(num), bits.LeadingZeros64(den)
	num, den = num<<numShift, den<<denShift
	quotient, rest := bits.Div64(num>>2, num<<62, den)
	if rest != 0 {
		quotient |= 1
	}
	return int64(quotient) * int64(x.Sign()), denShift - numShift - 62
}

// String writes x without an exponent. If the digits of x never end, as those of 1/3, it writes as
// many as a float64 has, but always the whole integer part and two places.
func (x Decimal) String() string {
	if places, ends := x.places(); ends {
		return x.text(places)
	}
	r := x.rat()
	if r.Num().BitLen()-r.Denom().BitLen() > 44 { // over 13 digits before the point
		return r.FloatString(2)
	}
	return new(big.Float).SetPrec(53).SetRat(r).Text('f', -1)
}

// places returns the number of digits that x has after the point. ends is false if they go on
// forever, as for 1/3.
func (x Decimal) places() (n int, ends bool) {
	// The denominator is usually the least power of ten that will do. 10^n ends in n binary zeros.
	if n := bits.TrailingZeros64(uint64(x.Den())); !x.isLarge() && n < len(tens) && x.Den() == tens[n] && x.num%10 != 0 {
		return n, true
	}
	for ; !x.isLarge() && n < len(tens); n++ {
		if high, low := bits.Mul64(magnitude(x.num), uint64(tens[n])); bits.Rem64(high, low, uint64(x.Den())) == 0 {
			return n, true
		}
	}
	return x.rat().FloatPrec()
}

// text writes x with exactly the given number of digits after the point. x must not need more.
func (x Decimal) text(places int) string {
	if x.isLarge() || places >= len(tens) {
		return x.rat().FloatString(places)
	}
	den := uint64(x.Den())
	text := make([]byte, 0, 40)
	if x.num < 0 {
		text = append(text, '-')
	}
	text = strconv.AppendUint(text, magnitude(x.num)/den, 10)
	if places > 0 {
		high, low := bits.Mul64(magnitude(x.num)%den, uint64(tens[places]))
		part, _ := bits.Div64(high, low, den)
		dot := len(text)
		// the added 1 preserves leading zeros, and is replaced by the point
		text = strconv.AppendUint(text, part+uint64(tens[places]), 10)
		text[dot] = '.'
	}
	return string(text)
}

// Ordinal maps x to an integer for the index of a rule set, preserving order. Each multiple of
// 0.000001 has its own even ordinal, and all numbers between two neighbouring multiples share the
// odd ordinal between. Numbers beyond about ±2.3e12 get the least or the greatest ordinal.
func (x Decimal) Ordinal() uint64 {
	const steps, zero, limit = 1_000_000, 1 << 63, 1 << 61
	var below int64
	var fits, between bool
	if scaled, small := rulegen.Mul(x.num, steps); small && !x.isLarge() {
		below = rulegen.FloorDiv(scaled, x.Den())
		fits, between = true, below*x.Den() != scaled
	} else {
		r := x.rat()
		quotient, rest := new(big.Int).DivMod(new(big.Int).Mul(r.Num(), big.NewInt(steps)), r.Denom(), new(big.Int))
		below, fits = fit(quotient)
		between = rest.Sign() != 0
	}
	switch {
	case !fits || below >= limit || below < -limit:
		return uint64(max(x.Sign(), 0)) * math.MaxUint64
	case between:
		return uint64(2*below) + zero + 1
	}
	return uint64(2*below) + zero
}
