package exact

import "math"

// Estimate is arithmetic in float64 that knows how wrong it may be, so that exact arithmetic is
// needed only near an edge. Each result comes with whether it is sure. All of it is inlined.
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
func (x Estimate) Round() (int64, bool) { return x.around(math.RoundToEven(x.value), 0) }

// Floor returns the greatest integer that is not above x.
func (x Estimate) Floor() (int64, bool) { return x.around(math.Floor(x.value), 0.5) }

// Ceil returns the least integer that is not below x.
func (x Estimate) Ceil() (int64, bool) { return x.around(math.Ceil(x.value), -0.5) }

// around returns n, and whether x is surely less than a half from n + offset.
func (x Estimate) around(n, offset float64) (int64, bool) {
	return int64(n), math.Abs(x.value-n-offset)+x.size*margin < 0.5-margin
}

// Scale is what [Scaled] multiplies by.
const Scale = 1e4

// Scaled returns the decimal that x stands for, times Scale. Sums and products of integers have
// no error while they are small. Nothing is sure of it unless it is such an integer.
func Scaled(x float64) Estimate {
	n := math.RoundToEven(x * Scale)
	if size := math.Abs(n); n/Scale == x && size < shortLimit {
		return Estimate{n, size}
	}
	return Estimate{n, math.Inf(1)}
}

// Over returns the float64 that is nearest to x / den. x was computed from integers without dividing.
func (x Estimate) Over(den float64) (float64, bool) {
	return x.value/den + 0, x.size < 1<<53 // adding 0 drops the sign of a zero
}

// AddOver returns x + y/den, for a y as in [Estimate.Over]. It is sure only while the terms of a
// sum have the same den.
func (x Real) AddOver(y Estimate, den int64) (Real, bool) {
	f := x.fraction
	return Real{Fraction{num: f.num + int64(y.value), denLessOne: den - 1}},
		y.size < 1<<53 && uint64(f.num+1<<62) < 1<<63 && (f.denLessOne == den-1 || f == Fraction{})
}
