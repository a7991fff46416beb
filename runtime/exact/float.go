package exact

import (
	"bytes"
	"math"
	"math/big"
	"strconv"
)

// No two decimals of up to 15 digits round to the same normal float64. So if such a decimal
// converts to x, it is the decimal that x prints as. For a float32 the same holds for 6 digits.
const shortDigits, shortLimit, shortLimit32 = 15, 1e15, 1e6

// Float converts x to a Real. The result is exact if x prints with at most 15 digits, and is
// otherwise the float itself.
func Float(x float64) Real {
	// Try two and then four places first. Most inputs have that few, and numbers with equal
	// denominators are quick to add.
	if n := math.RoundToEven(x * 1e2); n/1e2 == x && math.Abs(n) < shortLimit {
		return fraction(int64(n), 1e2).Real()
	}
	if n := math.RoundToEven(x * 1e4); n/1e4 == x && math.Abs(n) < shortLimit {
		return fraction(int64(n), 1e4).Real()
	}
	size := math.Abs(x)
	if !(size < shortLimit) {
		return printed(x, 64)
	}
	den := int64(1)
	for den < 1e18 && size*float64(den*10) < shortLimit {
		den *= 10
	}
	n := math.RoundToEven(x * float64(den))
	switch {
	case n/float64(den) == x:
		return Ratio(int64(n), den).Real()
	case den == 1e18: // x may be a short decimal with over 18 places
		return printed(x, 64)
	}
	return inexact(x)
}

// Float32 converts x to a Real. The result is the exact decimal that x prints as, unless x is NaN
// or infinite.
func Float32(x float32) Real {
	for _, scale := range [...]float64{1e2, 1e4} {
		if n := math.RoundToEven(float64(x) * scale); float32(n/scale) == x && math.Abs(n) < shortLimit32 {
			return fraction(int64(n), int64(scale)).Real()
		}
	}
	return printed(float64(x), 32)
}

// printed is the general case of [Float] and [Float32], which formats x as text. bits is 32 or 64.
func printed(x float64, bits int) Real {
	if x*0 != 0 {
		return inexact(x)
	}
	num, digits, exponent := shortest(x, bits)
	if digits > shortDigits {
		return inexact(x)
	}
	return Int(num).Mul(powerOfTen(exponent)).Real()
}

// shortest returns the decimal that a finite x prints as, in the form num * 10^exponent. digits is
// the number of digits in num.
func shortest(x float64, bits int) (num int64, digits, exponent int) {
	var buffer [32]byte
	mantissa, power, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], math.Abs(x), 'e', -1, bits), []byte("e"))
	for _, c := range mantissa {
		if c != '.' {
			num, digits = num*10+int64(c-'0'), digits+1
		}
	}
	if x < 0 {
		num = -num
	}
	exponent, _ = strconv.Atoi(string(power))
	return num, digits, exponent + 1 - digits
}

// powerOfTen returns 10^n. n may be negative.
func powerOfTen(n int) Decimal {
	switch {
	case n >= len(tens):
		return fromRat(new(big.Rat).SetInt(bigPowerOfTen(n)))
	case n >= 0:
		return Int(tens[n])
	case -n < len(tens):
		return fraction(1, tens[-n])
	}
	return fromRat(new(big.Rat).SetFrac(big.NewInt(1), bigPowerOfTen(-n)))
}
