package exact

import (
	"math"
	"math/big"
)

// These keep the cost of each step of a long sum or a running average from growing.
const (
	maxBits     = 512  // of a numerator or denominator, beyond which a result is rounded
	keptDigits  = 100  // by that rounding
	maxExponent = 4096 // a result nearer to zero than 2^-maxExponent is 0
)

// capped returns the result of an operation.
func capped(r *big.Rat) Decimal {
	if r.Num().BitLen() <= maxBits && r.Denom().BitLen() <= maxBits {
		return fromRat(r)
	}
	return rounded(r)
}

// rounded returns r to keptDigits significant digits, with halves away from zero.
func rounded(r *big.Rat) Decimal {
	exponent := r.Num().BitLen() - r.Denom().BitLen()
	if exponent < -maxExponent || r.Sign() == 0 {
		return Decimal{}
	}
	limit := powerOfTen(keptDigits).large.Num()
	// The lengths in bits tell the number of digits to within one or two, so start with too many.
	for places := keptDigits + 1 - int(math.Floor(float64(exponent)*(math.Ln2/math.Ln10))); ; places-- {
		scale := powerOfTen(places).rat()
		digits := nearestInteger(new(big.Int).Mul(r.Num(), scale.Num()), new(big.Int).Mul(r.Denom(), scale.Denom()))
		if digits.CmpAbs(limit) <= 0 {
			return fromRat(new(big.Rat).SetFrac(digits.Mul(digits, scale.Denom()), scale.Num()))
		}
	}
}

// nearestInteger returns num/den with halves away from zero. den is positive.
func nearestInteger(num, den *big.Int) *big.Int {
	n, rest := new(big.Int).QuoRem(num, den, new(big.Int))
	if rest.Lsh(rest, 1).CmpAbs(den) >= 0 {
		n.Add(n, big.NewInt(int64(num.Sign())))
	}
	return n
}
