package exact

import (
	"math"
	"math/big"
	"math/bits"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// A direction is a rounding mode.
type direction int

const (
	halfAway direction = iota
	halfEven
	down
	up
)

// away reports whether the mode d rounds a number away from zero. sign is the sign of the discarded
// part. half is -1, 0 or 1 as the size of that part is below, at or above one half. lastBit is 1 if
// the kept part is odd.
func (d direction) away(sign, half int, lastBit uint) bool {
	switch d {
	case down:
		return sign < 0
	case up:
		return sign > 0
	}
	return half > 0 || half == 0 && (d == halfAway || lastBit == 1)
}

// toPlaces rounds x to the given number of digits after the point. Negative places round to tens,
// hundreds and so on. It returns false if places is beyond ±maxDigits.
func (x Decimal) toPlaces(places int64, d direction) (Decimal, bool) {
	if !x.isLarge() && uint64(places) < uint64(len(tens)) {
		den := uint64(x.Den())
		// the quotient fits in an int64
		if high, low := bits.Mul64(magnitude(x.num), uint64(tens[places])); low < 1<<63 && high == 0 || high < den>>2 {
			kept, rest := bits.Div64(high, low, den)
			if d == halfAway { // the usual mode avoids a branch on rest, which the CPU cannot predict
				kept += (den - 1 - 2*rest) >> 63
			} else if rest != 0 && d.away(x.Sign(), int(min(max(int64(2*rest-den), -1), 1)), uint(kept&1)) {
				kept++
			}
			return Ratio(int64(kept)*(x.num>>63|1), tens[places]), true
		}
	}
	if magnitude(places) > maxDigits {
		return Decimal{}, false
	}
	scaled := new(big.Rat).Mul(x.rat(), powerOfTen(int(places)).rat())
	kept, rest := new(big.Int).QuoRem(scaled.Num(), scaled.Denom(), new(big.Int))
	if d.away(rest.Sign(), rest.Lsh(rest, 1).CmpAbs(scaled.Denom()), kept.Bit(0)) {
		kept.Add(kept, big.NewInt(int64(rest.Sign())))
	}
	return shifted(kept, -int(places)), true
}

// RoundTo rounds x to the given number of digits after the point. A half goes away from zero. It
// returns false if places is beyond ±1000.
func (x Decimal) RoundTo(places int64) (Decimal, bool) { return x.toPlaces(places, halfAway) }

// RoundEvenTo is RoundTo with halves going to the even neighbour.
func (x Decimal) RoundEvenTo(places int64) (Decimal, bool) { return x.toPlaces(places, halfEven) }

// FloorTo is like RoundTo, but rounds down.
func (x Decimal) FloorTo(places int64) (Decimal, bool) { return x.toPlaces(places, down) }

// CeilTo is like RoundTo, but rounds up.
func (x Decimal) CeilTo(places int64) (Decimal, bool) { return x.toPlaces(places, up) }

// RoundEven returns the nearest integer, and whether it fits in an int64. A half goes to the even
// neighbour.
func (x Decimal) RoundEven() (int64, bool) {
	whole, _ := x.RoundEvenTo(0)
	return whole.Floor()
}

func (x Real) toPlaces(places int64, d direction) (Decimal, error) {
	decimal, err := x.Decimal()
	rounded, ok := decimal.toPlaces(places, d)
	if !ok {
		return rounded, rulegen.ErrOverflow
	}
	return rounded, err
}

// RoundTo converts x to a decimal and calls [Decimal.RoundTo]. It fails if either step does.
func (x Real) RoundTo(places int64) (Decimal, error) { return x.toPlaces(places, halfAway) }

// RoundEvenTo converts x to a decimal and calls [Decimal.RoundEvenTo]. It fails if either step
// does.
func (x Real) RoundEvenTo(places int64) (Decimal, error) { return x.toPlaces(places, halfEven) }

// FloorTo converts x to a decimal and calls [Decimal.FloorTo]. It fails if either step does.
func (x Real) FloorTo(places int64) (Decimal, error) { return x.toPlaces(places, down) }

// CeilTo converts x to a decimal and calls [Decimal.CeilTo]. It fails if either step does.
func (x Real) CeilTo(places int64) (Decimal, error) { return x.toPlaces(places, up) }

// Fixed writes x with the given number of digits after the point, up to 1000: 42.5 with 2 is
// "42.50". A half is rounded away from zero.
func (x Decimal) Fixed(places int) string {
	places = min(max(places, -maxDigits), maxDigits)
	rounded, _ := x.RoundTo(int64(places))
	return rounded.text(max(places, 0))
}

// Fixed is like [Decimal.Fixed], but returns false if places is beyond ±1000.
func Fixed(x Decimal, places int64) (string, bool) {
	return x.Fixed(int(places)), magnitude(places) <= maxDigits
}

// Fixed is like [Decimal.Fixed], but fails for NaN, an infinity, or places beyond ±1000.
func (x Real) Fixed(places int64) (string, error) {
	rounded, err := x.RoundTo(places)
	return rounded.Fixed(int(places)), err
}

// RoundEven returns the nearest integer. A half goes to the even neighbour.
func (x Real) RoundEven() (int64, error) { return x.integer(Decimal.RoundEven, math.RoundToEven) }
