package exact

import "math"

// Estimate is a float64 approximation of a number, with a bound on its error. Generated code first
// computes with estimates, which is fast, and falls back to exact arithmetic only if the error
// could change the answer. For example, the estimate of 0.1 + 0.2 is surely below 0.4, but cannot
// be compared with 0.3.
//
// A method that ends a computation has a second result, "sure", which is true only if the first
// result equals the exact answer. Most methods are inlined.
//
//rulegen:partial
type Estimate struct {
	value float64
	// size scales the error bound. It is what the value would be if all terms had the same sign.
	// Each input and each operation adds at most size * 2^-53 to the error, whether or not the CPU
	// fuses operations.
	size float64
}

const (
	// margin times size bounds the error. It is generous for up to 16 operations and their inputs.
	margin = 0x1p-44
	// underflow is added to sizes, so that the error bound also holds for tiny floats, which have
	// fewer digits.
	underflow = 0x1p-300
)

// Near returns the estimate of a number whose nearest float is x.
func Near(x float64) Estimate { return Estimate{x, math.Abs(x) + underflow} }

// Estimate returns the estimate of x.
func (x Real) Estimate() Estimate {
	if x.isFloat() { // repeats the first case of nearest, to save a call
		return Near(x.float())
	}
	return Near(x.nearest())
}

// Add returns x + y.
func (x Estimate) Add(y Estimate) Estimate { return Estimate{x.value + y.value, x.size + y.size} }

// Sub returns x - y.
func (x Estimate) Sub(y Estimate) Estimate { return Estimate{x.value - y.value, x.size + y.size} }

// Mul returns x * y.
func (x Estimate) Mul(y Estimate) Estimate {
	return Estimate{x.value * y.value, x.size*y.size + underflow}
}

// Div returns x / y. If y may be near 0, the error bound is infinite, so no result will be sure.
func (x Estimate) Div(y Estimate) Estimate {
	quotient := x.value / y.value
	least := max(math.Abs(y.value)-y.size*0x1p-20, 0)
	return Estimate{quotient, (x.size+math.Abs(quotient)*y.size)/least + underflow}
}

// Pow returns x to the power of n. The error bound is infinite if n is large. It is also infinite
// if n is 0, so that the exact code runs and reports any failure in computing x.
func (x Estimate) Pow(n int64) Estimate {
	power, count := Estimate{1, 1}, magnitude(n)
	if count == 0 || count > 1<<12 {
		return Estimate{0, math.Inf(1)}
	}
	for rest := count; rest > 0; rest >>= 1 {
		if rest&1 != 0 {
			power = power.Mul(x)
		}
		x = x.Mul(x)
	}
	power.size *= float64(count + 1) // the error of x counts once for each factor
	if n < 0 {
		return Near(1).Div(power)
	}
	return power
}

// Neg returns -x.
func (x Estimate) Neg() Estimate { return Estimate{-x.value, x.size} }

// Abs returns the absolute value of x.
func (x Estimate) Abs() Estimate { return Estimate{math.Abs(x.value), x.size} }

// Min returns the lesser of x and y.
func (x Estimate) Min(y Estimate) Estimate { return Estimate{min(x.value, y.value), x.size + y.size} }

// Max returns the greater of x and y.
func (x Estimate) Max(y Estimate) Estimate { return Estimate{max(x.value, y.value), x.size + y.size} }

// Compare returns a number with the sign of x - y, and whether that sign is sure.
func (x Estimate) Compare(y Estimate) (float64, bool) {
	difference := x.value - y.value
	return difference, math.Abs(difference) > (x.size+y.size)*margin
}

// Round returns the nearest integer, and whether that is sure.
func (x Estimate) Round() (int64, bool) { return x.around(x.value+rounder-rounder, 0) }

// Floor returns the greatest integer that is not above x, and whether that is sure.
func (x Estimate) Floor() (int64, bool) { return x.around(math.Floor(x.value), 0.5) }

// Ceil returns the least integer that is not below x, and whether that is sure.
func (x Estimate) Ceil() (int64, bool) { return x.around(math.Ceil(x.value), -0.5) }

// around returns n, and whether the exact x is surely within one half of n + offset.
func (x Estimate) around(n, offset float64) (int64, bool) {
	return int64(n), math.Abs(x.value-n-offset)+x.size*margin < 0.5-margin
}

// x + rounder - rounder is math.RoundToEven(x) for x below 2^51. It is faster, since it needs no
// check of the CPU's features.
const rounder = 0x1.8p52

// Scale is what [Scaled] multiplies by.
const Scale = 1e4

// Scaled returns the decimal that x prints as, times Scale: 19.99 gives 199900. Sums and products
// of such integers are exact in float64 while they are small. If x has over four places or is too
// large, the error bound is infinite.
func Scaled(x float64) Estimate {
	n := x*Scale + rounder - rounder
	if size := math.Abs(n); n/Scale == x && size < shortLimit {
		return Estimate{n, size}
	}
	return Estimate{n, math.Inf(1)}
}

// Over returns the float64 nearest to x / den, and whether that is sure. x must have been computed
// from integers, without dividing.
func (x Estimate) Over(den float64) (float64, bool) {
	return x.value/den + 0, x.size < 1<<53 // adding 0 turns -0 into 0
}

// Quotient is like [Estimate.Over], for a den that was also computed from integers without
// dividing.
func (x Estimate) Quotient(den Estimate) (float64, bool) {
	return x.value/den.value + 0, x.size+den.size < 1<<53 && den.value != 0
}

// AddOver returns x + y/den, and whether that is sure. y must have been computed from integers
// without dividing. The result is sure only if x is 0 or also has the denominator den, as in a
// running sum.
func (x Real) AddOver(y Estimate, den int64) (Real, bool) {
	f := x.fraction
	return Real{fraction(f.num+int64(y.value), den)},
		y.size < 1<<53 && uint64(f.num+1<<62) < 1<<63 && !f.isLarge() && (f.denLessOne == den-1 || f.num|f.denLessOne == 0)
}
