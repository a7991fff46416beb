package exact

import "math"

// Estimate is arithmetic in float64 that knows how wrong it may be, so that exact arithmetic is
// needed only near an edge. Each result comes with whether it is sure. Most of it is inlined.
//
//rulegen:partial
type Estimate struct {
	value float64
	// size is what the value would be if no terms cancelled. Each input and each operation adds
	// at most size * 2^-53 to the error, whether or not the CPU fuses them.
	size float64
}

const (
	// margin is the error as a share of size, with ample room for 16 operations and their inputs.
	margin = 0x1p-44
	// underflow keeps a size from falling to where floats lose digits.
	underflow = 0x1p-300
)

// Near returns the estimate of a number whose nearest float is x.
func Near(x float64) Estimate { return Estimate{x, math.Abs(x) + underflow} }

// Estimate returns the estimate of x.
func (x Real) Estimate() Estimate { return Near(x.nearest()) }

// Add returns x + y.
func (x Estimate) Add(y Estimate) Estimate { return Estimate{x.value + y.value, x.size + y.size} }

// Sub returns x - y.
func (x Estimate) Sub(y Estimate) Estimate { return Estimate{x.value - y.value, x.size + y.size} }

// Mul returns x * y.
func (x Estimate) Mul(y Estimate) Estimate {
	return Estimate{x.value * y.value, x.size*y.size + underflow}
}

// Div returns x / y. Nothing is sure of it if y may be near 0.
func (x Estimate) Div(y Estimate) Estimate {
	quotient := x.value / y.value
	least := max(math.Abs(y.value)-y.size*0x1p-20, 0)
	return Estimate{quotient, (x.size+math.Abs(quotient)*y.size)/least + underflow}
}

// Pow returns x to the power of n. Nothing is sure of a large power, or of 0, which would hide a failure of x.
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
	power.size *= float64(count + 1) // each factor brings the error of x
	if n < 0 {
		return Near(1).Div(power)
	}
	return power
}

// Neg returns -x.
func (x Estimate) Neg() Estimate { return Estimate{-x.value, x.size} }

// Abs returns the magnitude of x.
func (x Estimate) Abs() Estimate { return Estimate{math.Abs(x.value), x.size} }

// Min returns the lesser of x and y.
func (x Estimate) Min(y Estimate) Estimate { return Estimate{min(x.value, y.value), x.size + y.size} }

// Max returns the greater of x and y.
func (x Estimate) Max(y Estimate) Estimate { return Estimate{max(x.value, y.value), x.size + y.size} }

// Compare returns a number with the sign of x - y.
func (x Estimate) Compare(y Estimate) (float64, bool) {
	difference := x.value - y.value
	return difference, math.Abs(difference) > (x.size+y.size)*margin
}

// Round returns the nearest integer.
func (x Estimate) Round() (int64, bool) { return x.around(x.value+rounder-rounder, 0) }

// Floor returns the greatest integer that is not above x.
func (x Estimate) Floor() (int64, bool) { return x.around(math.Floor(x.value), 0.5) }

// Ceil returns the least integer that is not below x.
func (x Estimate) Ceil() (int64, bool) { return x.around(math.Ceil(x.value), -0.5) }

// around returns n, and whether x is surely less than a half from n + offset.
func (x Estimate) around(n, offset float64) (int64, bool) {
	return int64(n), math.Abs(x.value-n-offset)+x.size*margin < 0.5-margin
}

// Adding rounder and taking it away is math.RoundToEven below 2^51, without its test of the CPU.
const rounder = 0x1.8p52

// RoundTo returns the nearest multiple of 1/scale. x has been multiplied by scale.
func (x Estimate) RoundTo(scale int64) (Decimal, bool) {
	n := x.value + rounder - rounder
	return Ratio(int64(n), scale), math.Abs(x.value-n)+x.size*margin < 0.5-margin
}

// FloorTo is RoundTo, downwards.
func (x Estimate) FloorTo(scale int64) (Decimal, bool) {
	n, sure := x.Floor()
	return Ratio(n, scale), sure
}

// CeilTo is RoundTo, upwards.
func (x Estimate) CeilTo(scale int64) (Decimal, bool) {
	n, sure := x.Ceil()
	return Ratio(n, scale), sure
}

// Scale is what [Scaled] multiplies by.
const Scale = 1e4

// Scaled returns the decimal that x stands for, times Scale. Sums and products of integers have
// no error while they are small. Nothing is sure of it unless it is such an integer.
func Scaled(x float64) Estimate {
	n := x*Scale + rounder - rounder
	if size := math.Abs(n); n/Scale == x && size < shortLimit {
		return Estimate{n, size}
	}
	return Estimate{n, math.Inf(1)}
}

// Over returns the float64 that is nearest to x / den. x was computed from integers without dividing.
func (x Estimate) Over(den float64) (float64, bool) {
	return x.value/den + 0, x.size < 1<<53 // adding 0 drops the sign of a zero
}

// Quotient is [Estimate.Over] for a den that was computed in the same way.
func (x Estimate) Quotient(den Estimate) (float64, bool) {
	return x.value/den.value + 0, x.size+den.size < 1<<53 && den.value != 0
}

// AddOver returns x + y/den, for a y as in [Estimate.Over]. It is sure only while the terms of a
// sum have the same den.
func (x Real) AddOver(y Estimate, den int64) (Real, bool) {
	f := x.fraction
	return Real{fraction(f.num+int64(y.value), den)},
		y.size < 1<<53 && uint64(f.num+1<<62) < 1<<63 && !f.isLarge() && (f.denLessOne == den-1 || f.num|f.denLessOne == 0)
}
