package exact

import (
	"math"
	"math/big"

	rulegen "github.com/rulegen/rulegen/runtime"
)

// Real is the result of arithmetic on floats. It is either an exact number or a float64.
//
// A float that prints with at most 15 digits counts as that decimal, so 0.1 + 0.2 is exactly 0.3. A
// longer float, NaN or an infinity stays a float64, and so does every result computed from it.
//
//rulegen:partial
type Real struct {
	// fraction is the exact number, which need not be normalized. If its denominator is 0, the
	// numerator holds the bits of a float64 instead. A separate field would make Real too large for
	// Go to keep in registers.
	fraction Decimal
}

// Real returns x as an exact Real.
func (x Decimal) Real() Real { return Real{fraction: x} }

// unconverted is the denLessOne that tells a result of [Unconverted] from a float that must stay one.
const unconverted = -2

// Unconverted returns a Real that holds x as a float64 even if x has few digits. It lets a caller postpone
// the work of [Float]. The result is fit only for [Real.Estimate] and [Converted].
func Unconverted(x float64) Real {
	return Real{Decimal{num: int64(math.Float64bits(x)), denLessOne: unconverted}}
}

// Converted returns [Float] of the float64 in x if x came from [Unconverted], and otherwise x.
func Converted(x Real) Real {
	if x.fraction.denLessOne == unconverted {
		return Float(x.float())
	}
	return x
}

// inexact returns x, a float that no short decimal stands for, as a Real.
func inexact(x float64) Real { return fraction(int64(math.Float64bits(x)), 0).Real() }

// Inexact returns x as a float64 that stands for no decimal, however few digits it prints with.
func Inexact(x float64) Real { return inexact(x) }

func (x Real) isFloat() bool { return x.fraction.denLessOne < 0 }

// IsFloat reports whether x is a float64 rather than an exact number.
func IsFloat(x Real) bool { return x.isFloat() }

// IsNaN reports whether x is a float that is not a number.
func IsNaN(x Real) bool { return x.isFloat() && math.IsNaN(x.float()) }

// float returns x if it is a float, and otherwise 0.
func (x Real) float() float64 {
	return math.Float64frombits(uint64(x.fraction.num & (x.fraction.denLessOne >> 63)))
}

func (x Real) sign() float64 {
	if x.isFloat() {
		return x.float()
	}
	return float64(x.fraction.Sign())
}

func (x Real) nearest() float64 {
	if x.isFloat() {
		return x.float()
	}
	nearest, _ := x.fraction.Float64()
	return nearest
}

// checked returns result, the outcome of a float64 operation on x and y. It fails if result is
// infinite or NaN, unless an operand was NaN already.
func checked(result, x, y float64) (Real, error) {
	// result*0 is 0 only for a finite number, and only NaN differs from itself
	if result*0 == 0 || x != x || y != y {
		return inexact(result), nil
	}
	return Real{}, rulegen.BadFloat(result)
}

// Add returns x + y.
func (x Real) Add(y Real) (Real, error) {
	if !x.isFloat() && !y.isFloat() {
		return x.fraction.plus(y.fraction).Real(), nil
	}
	a, b := x.nearest(), y.nearest()
	return checked(a+b, a, b)
}

// Sub returns x - y.
func (x Real) Sub(y Real) (Real, error) { return x.Add(y.Neg()) }

// Mul returns x * y.
func (x Real) Mul(y Real) (Real, error) {
	if !x.isFloat() && !y.isFloat() {
		return x.fraction.MulRaw(y.fraction).Real(), nil
	}
	a, b := x.nearest(), y.nearest()
	// the conversion stops some CPUs from fusing this with a later addition, so all round alike
	return checked(float64(a*b), a, b)
}

// Div returns x / y.
func (x Real) Div(y Real) (Real, error) {
	switch {
	case y.sign() == 0:
		return Real{}, rulegen.ErrDivisionByZero
	case !x.isFloat() && !y.isFloat():
		return x.fraction.DivRaw(y.fraction).Real(), nil
	}
	a, b := x.nearest(), y.nearest()
	return checked(a/b, a, b)
}

// Pow returns x to the power of y. The result is exact if x and y are exact and y is whole.
func (x Real) Pow(y Real) (Real, error) {
	if x.sign() == 0 && y.sign() < 0 {
		return Real{}, rulegen.ErrDivisionByZero
	}
	if n, whole := y.whole(); whole && !x.isFloat() {
		power, ok := x.fraction.pow(n)
		if !ok {
			return Real{}, rulegen.ErrOverflow
		}
		return power.Real(), nil
	}
	a, b := x.nearest(), y.nearest()
	return checked(math.Pow(a, b), a, b)
}

// Neg returns -x.
func (x Real) Neg() Real {
	if x.isFloat() {
		return inexact(-x.float())
	}
	return x.fraction.negated().Real()
}

// Abs returns the absolute value of x.
func (x Real) Abs() Real {
	if x.sign() < 0 {
		return x.Neg()
	}
	return x
}

// Compare returns a number with the sign of x - y, or NaN if either is NaN. If only one of them is
// a float, the other is first rounded to a float, unless it is a whole number.
func (x Real) Compare(y Real) float64 {
	switch {
	case !x.isFloat() && !y.isFloat():
		return float64(x.fraction.Compare(y.fraction))
	case !y.isFloat():
		return -y.Compare(x)
	}
	if n, whole := x.whole(); whole {
		return rulegen.CompareIntFloat(n, y.float())
	}
	if x.fraction.isLarge() && y.float()*0 == 0 {
		if r := x.fraction.rat(); r.IsInt() {
			return float64(r.Cmp(new(big.Rat).SetFloat64(y.float())))
		}
	}
	if a := x.nearest(); a != y.float() {
		return a - y.float()
	}
	return 0
}

// Min returns the lesser of x and y, or a NaN if there is one.
func (x Real) Min(y Real) Real {
	if y.Compare(x) < 0 || math.IsNaN(y.float()) {
		return y
	}
	return x
}

// Max returns the greater of x and y, or a NaN if there is one.
func (x Real) Max(y Real) Real {
	if y.Compare(x) > 0 || math.IsNaN(y.float()) {
		return y
	}
	return x
}

// Round returns the nearest integer, with halves away from zero.
func (x Real) Round() (int64, error) { return x.integer(Decimal.Round, math.Round) }

// Floor returns the greatest integer that is not above x.
func (x Real) Floor() (int64, error) { return x.integer(Decimal.Floor, math.Floor) }

// Ceil returns the least integer that is not below x.
func (x Real) Ceil() (int64, error) { return x.integer(Decimal.Ceil, math.Ceil) }

func (x Real) integer(ofDecimal func(Decimal) (int64, bool), ofFloat func(float64) float64) (int64, error) {
	if x.isFloat() {
		if n := ofFloat(x.float()); n >= -1<<63 && n < 1<<63 {
			return int64(n), nil
		}
	} else if n, fits := ofDecimal(x.fraction); fits {
		return n, nil
	}
	return 0, rulegen.BadFloat(x.float())
}

// Float64 returns the nearest float64. It returns false if x is finite but too large for one.
func (x Real) Float64() (float64, bool) {
	switch f := x.fraction; {
	case x.isFloat():
		return x.float(), true
	case f.Small(53): // repeats the quick case of Decimal.Float64, to save a call
		return float64(f.num) / float64(f.Den()), true
	}
	return x.fraction.Float64()
}

// Float32 returns the nearest float32. It returns false if x is finite but too large for one.
func (x Real) Float32() (float32, bool) {
	if x.isFloat() {
		return rulegen.NarrowFloat(x.float())
	}
	return x.fraction.Float32()
}

// String writes x in decimal with no exponent.
func (x Real) String() string {
	if x.isFloat() {
		return rulegen.FormatFloat(x.float())
	}
	return x.fraction.String()
}

// whole returns x as an int64, and true, if x is an exact whole number in that range.
func (x Real) whole() (int64, bool) {
	if x.isFloat() || x.fraction.isLarge() {
		return 0, false
	}
	num, den := x.fraction.num, x.fraction.Den()
	return num / den, num%den == 0
}

// pow returns x to the power of n, not normalized, and false if that is beyond 2^maxExponent. x
// must not be 0 if n is negative.
func (x Decimal) pow(n int64) (Decimal, bool) {
	if n < 0 {
		x = Int(1).Div(x)
	}
	count := magnitude(n)
	if !x.isLarge() {
		x = x.reduced()
		num, numFits := powInt(x.num, count)
		den, denFits := powInt(x.Den(), count)
		if numFits && denFits {
			return fraction(num, den), true
		}
	}
	base := x.rat()
	if count > maxExponent/uint64(max(base.Num().BitLen(), base.Denom().BitLen())) {
		// The exact power may be too long to compute, so estimate its size first.
		estimate := powFloat(base, count, maxBits)
		exponent := estimate.MantExp(nil)
		if estimate.IsInf() || exponent > maxExponent || exponent < -maxExponent {
			return Decimal{}, exponent < 0
		}
		if count > maxBits/uint64(max(base.Denom().BitLen()-1, 1)) && !base.IsInt() {
			// The result will be rounded, so it needs only the digits that rounding keeps.
			result, _ := powFloat(base, count, uint(maxBits+max(exponent, 0))).Rat(nil)
			return rounded(result), true
		}
	}
	exponent := new(big.Int).SetUint64(count)
	return capped(new(big.Rat).SetFrac(new(big.Int).Exp(base.Num(), exponent, nil), new(big.Int).Exp(base.Denom(), exponent, nil))), true
}

// powFloat returns base^count, computed with the given precision in bits.
func powFloat(base *big.Rat, count uint64, precision uint) *big.Float {
	power, square := big.NewFloat(1).SetPrec(precision), new(big.Float).SetPrec(precision).SetRat(base)
	for ; count > 0; count >>= 1 {
		if count&1 != 0 {
			power.Mul(power, square)
		}
		square.Mul(square, square)
	}
	return power
}

func powInt(base int64, count uint64) (power int64, fits bool) {
	for power, fits = 1, true; fits && count > 0; count >>= 1 {
		if count&1 != 0 {
			power, fits = rulegen.Mul(power, base)
		}
		if fits && count > 1 {
			base, fits = rulegen.Mul(base, base)
		}
	}
	return power, fits
}
