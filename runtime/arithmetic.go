package rulegen

import (
	"math"
	"math/bits"
)

// The functions of this file are small enough to be inlined.

// Integer is any of Go's integer types.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Add returns a + b, and false on overflow.
func Add(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (a^sum)&(b^sum) >= 0
}

// Sub returns a - b, and false on overflow.
func Sub(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (a^b)&(a^difference) >= 0
}

// Mul returns a * b, and false on overflow.
func Mul(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	// Correct the unsigned high word for negative operands. The product fits if that only extends
	// the sign of low.
	return int64(low), int64(high)-(a>>63)&b-(b>>63)&a == int64(low)>>63
}

// Div returns a / b, rounded towards zero, and false on overflow. b must not be 0.
func Div(a, b int64) (int64, bool) {
	return a / b, b != -1 || a != math.MinInt64
}

// Neg returns -a, and false on overflow.
func Neg(a int64) (int64, bool) { return -a, a != math.MinInt64 }

// Abs returns the absolute value of a, and false on overflow.
func Abs[T ~int64](a T) (T, bool) { return max(a, -a), a != math.MinInt64 }

// AbsFloat returns the absolute value of x.
func AbsFloat[T float32 | float64](x T) T { return T(math.Abs(float64(x))) }

// ShiftLeft returns a << count, and false on overflow. count must not be negative.
func ShiftLeft(a, count int64) (int64, bool) {
	shifted := a << uint64(count)
	return shifted, shifted>>uint64(count) == a
}

// Fit converts value to the integer type To, and returns false if it is out of that type's range.
func Fit[To, From Integer](value From) (To, bool) {
	converted := To(value)
	return converted, From(converted) == value && (converted < 0) == (value < 0)
}

// NarrowFloat rounds x to a float32. It returns false if x is finite but too large for one.
func NarrowFloat(x float64) (float32, bool) {
	// Halfway between the largest float32 and the next power of two, where rounding goes up.
	const tooLarge = 1<<128 - 1<<103
	return float32(x), !(math.Abs(x) >= tooLarge) || math.IsInf(x, 0)
}

// CompareIntUint returns a number with the sign of a - b.
func CompareIntUint(a int64, b uint64) int {
	switch {
	case a < 0 || uint64(a) < b:
		return -1
	case uint64(a) > b:
		return 1
	}
	return 0
}

// CompareIntFloat returns a number with the sign of the exact a - b, or NaN where b is NaN.
// So comparing it with 0 compares a with b.
func CompareIntFloat(a int64, b float64) float64 {
	// Rounding a to a float cannot reverse the order of a and b, so only a tie needs an exact
	// comparison.
	if rounded := float64(a); rounded != b {
		return rounded - b
	}
	if b == 1<<63 {
		return -1
	}
	return float64(a - int64(b))
}

// CompareUintFloat is CompareIntFloat for an unsigned a.
func CompareUintFloat(a uint64, b float64) float64 {
	if rounded := float64(a); rounded != b {
		return rounded - b
	}
	if b == 1<<64 {
		return -1
	}
	return float64(int64(a - uint64(b)))
}

// RoundDiv returns a / b, rounded half away from zero. b must be positive, and |a| + b must fit.
func RoundDiv(a, b int64) int64 {
	sign := a >> 63
	return (a + (b>>1 ^ sign) - sign) / b
}

// FloorDiv returns a / b, rounded down. b must be positive.
func FloorDiv(a, b int64) int64 { return a/b + (a%b)>>63 }

// CeilDiv returns a / b, rounded up. b must be positive.
func CeilDiv(a, b int64) int64 { return a/b - (-(a % b))>>63 }

// Small reports whether -2^width <= a < 2^width. width must be under 63.
func Small(a int64, width uint) bool { return uint64(a+1<<width) < 2<<width }
