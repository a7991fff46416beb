package exact

import (
	"math"
	"math/big"
	"math/bits"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// A direction says which of two neighbours a number is rounded to.
type direction int

const (
	halfAway direction = iota
	halfEven
	down
	up
)

// away reports whether rounding leads away from zero. It takes the sign of the part that is cut
// off, how the size of that compares with a half, and the last bit of what is kept.
func (d direction) away(sign, half int, lastBit uint) bool {
	switch d {
	case down:
		return sign < 0
	case up:
		return sign > 0
	}
	return half > 0 || half == 0 && (d == halfAway || lastBit == 1)
}

// toPlaces rounds x to so many places after the dot, or before it if negative. It fails for more than maxDigits.
func (x Decimal) toPlaces(places int64, d direction) (Decimal, bool) {
	if !x.isLarge() && uint64(places) < uint64(len(tens)) {
		den := uint64(x.Den())
		if high, low := bits.Mul64(magnitude(x.num), uint64(tens[places])); low < 1<<63 && high == 0 || high < den>>2 { // the quotient fits
			kept, rest := bits.Div64(high, low, den)
			if rest != 0 && d.away(x.Sign(), int(min(max(int64(2*rest-den), -1), 1)), uint(kept&1)) {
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

// RoundTo rounds x to some places, with halves away from zero, unless they are too many.
func (x Decimal) RoundTo(places int64) (Decimal, bool) { return x.toPlaces(places, halfAway) }

// RoundEvenTo is RoundTo with halves going to the even neighbour.
func (x Decimal) RoundEvenTo(places int64) (Decimal, bool) { return x.toPlaces(places, halfEven) }

// FloorTo is RoundTo, downwards.
func (x Decimal) FloorTo(places int64) (Decimal, bool) { return x.toPlaces(places, down) }

// CeilTo is RoundTo, upwards.
func (x Decimal) CeilTo(places int64) (Decimal, bool) { return x.toPlaces(places, up) }

// RoundEven returns the nearest integer, the even one of two, and whether it fits.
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

// RoundTo is [Decimal.RoundTo].
func (x Real) RoundTo(places int64) (Decimal, error) { return x.toPlaces(places, halfAway) }

// RoundEvenTo is [Decimal.RoundEvenTo].
func (x Real) RoundEvenTo(places int64) (Decimal, error) { return x.toPlaces(places, halfEven) }

// FloorTo is [Decimal.FloorTo].
func (x Real) FloorTo(places int64) (Decimal, error) { return x.toPlaces(places, down) }

// CeilTo is [Decimal.CeilTo].
func (x Real) CeilTo(places int64) (Decimal, error) { return x.toPlaces(places, up) }

// Fixed writes x with so many places, rounded with halves away from zero: 42.5 with 2 is "42.50".
// It writes at most 1000.
func (x Decimal) Fixed(places int) string {
	places = min(max(places, -maxDigits), maxDigits)
	rounded, _ := x.RoundTo(int64(places))
	return rounded.text(max(places, 0))
}

// Fixed is [Decimal.Fixed], which fails for too many places.
func Fixed(x Decimal, places int64) (string, bool) {
	return x.Fixed(int(places)), magnitude(places) <= maxDigits
}

// Fixed is the function [Fixed].
func (x Real) Fixed(places int64) (string, error) {
	rounded, err := x.RoundTo(places)
	return rounded.Fixed(int(places)), err
}

// RoundEven returns the nearest integer, the even one of two.
func (x Real) RoundEven() (int64, error) { return x.integer(Decimal.RoundEven, math.RoundToEven) }
