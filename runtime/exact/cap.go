package exact

import (
	"math"
	"math/big"
)

// Without these limits, each step of a long sum of ratios or of a running average would have a
// longer denominator than the step before, and so cost more.
const (
	maxBits     = 512  // a result whose denominator has more bits is rounded
	keptDigits  = 100  // the significant digits that this rounding keeps
	keptPlaces  = 50   // the digits after the point that it keeps at least, however long the integer part is
	maxExponent = 4096 // a result nearer to zero than 2^-maxExponent is 0, and a power or shift beyond 2^maxExponent overflows
)

// capped returns r, the exact result of an operation. It rounds r only if the denominator has
// more than maxBits bits, so a whole number is never rounded.
func capped(r *big.Rat) Decimal {
	if r.Denom().BitLen() <= maxBits {
		return fromRat(r)
	}
	return rounded(r)
}

// rounded returns r rounded to keptDigits significant digits, or to keptPlaces places if that is
// more precise. A half goes away from zero.
func rounded(r *big.Rat) Decimal {
	exponent := r.Num().BitLen() - r.Denom().BitLen()
	if exponent < -maxExponent || r.Sign() == 0 {
		return Decimal{}
	}
	limit := bigPowerOfTen(keptDigits)
	// The lengths in bits give the number of digits only to within one or two, so start with too many places.
	for places := max(keptDigits+1-int(math.Floor(float64(exponent)*(math.Ln2/math.Ln10))), keptPlaces); ; places-- {
		scale := bigPowerOfTen(places)
		digits := nearestInteger(new(big.Int).Mul(r.Num(), scale), r.Denom())
		if digits.CmpAbs(limit) <= 0 || places == keptPlaces {
			return fromRat(new(big.Rat).SetFrac(digits, scale))
		}
	}
}

// nearestInteger returns the integer nearest to num/den. A half goes away from zero. den must be positive.
func nearestInteger(num, den *big.Int) *big.Int {
	n, rest := new(big.Int).QuoRem(num, den, new(big.Int))
	if rest.Lsh(rest, 1).CmpAbs(den) >= 0 {
		n.Add(n, big.NewInt(int64(num.Sign())))
	}
	return n
}

// bigPowerOfTen returns 10^n. n must not be negative.
func bigPowerOfTen(n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// maxLongBytes limits the size of a number that a loop builds up step by step. It is about 40,000 digits.
const maxLongBytes = 16 << 10

// IsTooLong reports whether x is too long to be the start of a loop's next step.
func IsTooLong(x Decimal) bool { return len(x.large) > maxLongBytes }
