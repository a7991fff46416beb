package loose

import (
	"encoding/json"
	"math"
	"math/bits"
	"reflect"
	"strings"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/exact"
	"github.com/rulegen/rulegen/runtime/record"
)

// A Numeric is the number that a loose value holds. A float64 is kept as it is, because finding the
// decimal that it stands for is slow, and an estimate often decides a comparison without that.
type Numeric struct {
	// value is the only field, because Go keeps no larger struct in registers.
	value exact.Real
}

// Exact returns the value of n. A float stands for the decimal that it prints as.
func (n Numeric) Exact() exact.Real { return exact.Converted(n.value) }

// Estimate returns n as a float with a bound on its error.
func (n Numeric) Estimate() exact.Estimate { return n.value.Estimate() }

// Number returns the number that x holds.
func Number(x any, path string) (Numeric, error) { return term(x, path, exactNumber) }

// Term returns the number that x holds, as an operand of an operation that makes whole numbers from
// whole numbers, such as + or abs. The last digits of a long ID decide the result of e.id + 1, so
// Term keeps them all, and fails for a float that may have lost them (see [UnroundedID]). path
// names x in errors.
func Term(x any, path string) (Numeric, error) { return term(x, path, exactTerm) }

// term keeps a float64 below 1e15 as it is, and calls general for any other x. general is a parameter
// because Go's inliner charges less for calling one, which lets it inline [Term].
func term(x any, path string, general func(any, string) (exact.Real, error)) (n Numeric, err error) {
	if float, ok := x.(float64); ok && float*float < 1e30 {
		n.value = exact.Unconverted(float)
	} else {
		n.value, err = general(x, path)
	}
	return
}

func exactTerm(x any, path string) (exact.Real, error) {
	if _, err := UnroundedID(x, path); err != nil {
		return exact.Real{}, err
	}
	number, err := exactNumber(x, path)
	// A whole float of 16 digits, such as a time in microseconds, is too long for exact.Float but has lost nothing.
	if exact.IsFloat(number) {
		if n, _ := number.Float64(); n == math.Trunc(n) && math.Abs(n) < record.MaxExactFloat {
			return exact.Int(int64(n)).Real(), nil
		}
	}
	return number, err
}

// Candidate is [Number] for an operand of min or max. A float that may be a rounded ID is no error here, since
// it may lose. It stays a float64, by which [UnroundedWinner] recognizes it if it wins.
func Candidate(x any, path string) (Numeric, error) { return term(x, path, exactCandidate) }

func exactCandidate(x any, path string) (exact.Real, error) {
	if _, err := UnroundedID(x, path); err != nil {
		return exact.Inexact(reflect.ValueOf(plain(x)).Float()), nil
	}
	return exactTerm(x, path)
}

// UnroundedWinner is [UnroundedID] for a number that was computed from the result of [Candidate].
func UnroundedWinner(x exact.Real, path string) (exact.Real, error) {
	if !exact.IsFloat(x) {
		return x, nil
	}
	nearest, _ := x.Float64()
	_, err := UnroundedID(nearest, path)
	return x, err
}

func exactNumber(x any, path string) (exact.Real, error) {
	x = plain(x)
	switch n := x.(type) {
	case float64:
		return exact.Float(n), nil
	case int:
		return exact.Int(int64(n)).Real(), nil
	case exact.Decimal:
		return n.Real(), nil
	case json.Number:
		parsed, err := exact.Parse(string(n))
		return parsed.Real(), at(path, err)
	}
	switch err, v := require(x, path, kindNumber), reflect.ValueOf(x); {
	case err != nil:
		return exact.Real{}, err
	case v.CanInt():
		return exact.Int(v.Int()).Real(), nil
	case v.CanUint():
		return exact.Uint(v.Uint()).Real(), nil
	case v.Kind() == reflect.Float32:
		return exact.Float32(float32(v.Float())), nil
	default:
		return exact.Float(v.Float()), nil
	}
}

// Float returns the number that x holds as a float64, for a comparison with a short constant: one below
// 1e15 that has at most 15 digits. The comparison then gives the same answer as with the exact number.
func Float(x any, path string) (n float64, err error) {
	n, ok := x.(float64)
	if !ok {
		n, err = otherFloat(x, path)
	}
	return
}

func otherFloat(x any, path string) (float64, error) {
	if n, ok := x.(int); ok {
		return float64(n), nil
	}
	number, err := exactNumber(x, path)
	if err != nil {
		return 0, err
	}
	nearest, finite := number.Float64()
	if !finite {
		return number.Compare(exact.Real{}) * math.Inf(1), nil
	}
	// Rounding may have landed on a short constant, as 0.10000000000000000001 does on 0.1. Step back off it.
	if side := number.Compare(exact.Float(nearest)); side < 0 || side > 0 {
		return math.Nextafter(nearest, side*math.Inf(1)), nil
	}
	return nearest, nil
}

// Unrounded returns x, or an error if x holds a float of 2⁵³ or more. Rules call it where the last digits
// of a whole number matter, because such a float is usually a long ID that a JSON decoder has rounded.
func Unrounded(x any, path string) (any, error) {
	if !mayBeRounded(x) {
		return x, nil
	}
	return nil, roundedError(path)
}

// leastMeasurement is the least float that JSON encoders write with an exponent. A float this large is
// taken for a measurement, such as a mass, and not for an ID.
const leastMeasurement = 1e21

// UnroundedID returns x, or an error that names path if x holds a float whose size is from 2⁵³ up
// to 1e21, which is probably an ID that has lost its last digits. A larger float is taken for a
// measurement, and passes. Rules call it for a value that becomes text or a decimal, or is compared
// with a decimal.
func UnroundedID(x any, path string) (any, error) {
	if mayBeRounded(x) && math.Abs(reflect.ValueOf(plain(x)).Float()) < leastMeasurement {
		return nil, roundedError(path)
	}
	return x, nil
}

func roundedError(path string) error {
	return rulegen.Cause(path + " is a float too large to hold a whole number exactly, so digits may be lost; " +
		"pass it as an integer or a json.Number, as json.Decoder.UseNumber does")
}

// Whole returns x as an int64, or an error if x is not a whole number. x was computed from loose values.
func Whole(x exact.Real, path string) (int64, error) {
	n, err := x.Floor()
	switch {
	case err != nil:
		return 0, at(path, err)
	case x.Compare(exact.Int(n).Real()) != 0:
		return 0, rulegen.Cause(path + " must be a whole number, but is " + x.String())
	case exact.IsFloat(x) && math.Abs(float64(n)) >= record.MaxExactFloat:
		return 0, roundedError(path)
	}
	return n, nil
}

// ForFloatList returns x, a number that is about to go into a list of floats. It returns an error
// that names path if x is exact and its size is from 2⁵³ up to 1e21: that is probably a long ID,
// whose last digits a float would lose.
func ForFloatList(x exact.Real, path string) (exact.Real, error) {
	nearest, _ := x.Float64()
	if size := math.Abs(nearest); !exact.IsFloat(x) && record.MaxExactFloat <= size && size < leastMeasurement {
		return x, rulegen.Cause(path + " has too many digits for a list of floats; write decimal(…) around each value of the list")
	}
	return x, nil
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~uintptr
}

// AsFloat64 returns n as a float64, or an error if that would change n.
func AsFloat64[T integer](n T, path string) (float64, error) {
	if f := float64(n); math.Abs(f) < record.MaxExactFloat {
		return f, nil
	}
	return float64(n), requireBits(n, 53, path)
}

// AsFloat32 returns n as a float32, or an error if that would change n.
func AsFloat32[T integer](n T, path string) (float32, error) {
	return float32(n), requireBits(n, 24, path)
}

// requireBits returns an error if n has more significant bits than a float with the given precision holds.
func requireBits[T integer](n T, precision int, path string) error {
	size := uint64(n)
	if n < 0 {
		size = -size
	}
	if bits.Len64(size)-bits.TrailingZeros64(size) <= precision {
		return nil
	}
	return rulegen.Cause(path + " has too many digits for a float; to round it, write float(…) or float32(…)")
}

// FromNumber returns the loose value for a number that a rule has computed from loose values or integers and now
// stores in an `any`. It is the nearest float64, or an exact.Decimal if the whole part has over 15 digits.
func FromNumber(x exact.Real) any {
	nearest, _ := x.Float64()
	if math.Abs(nearest) < 1e15 {
		return nearest
	}
	return WithAllDigits(x)
}

// mostFloatDigits is the greatest number of significant digits that a float64 prints with.
const mostFloatDigits = 17

// FromProduct is [FromNumber] for a product. If that has more digits than any float64 prints with, as one of
// a long factor does, it is an exact.Decimal. A shorter one, such as of a price and two rates, stays a float64.
func FromProduct(x exact.Real) any {
	held := WithAllDigits(x)
	if number, isDecimal := held.(exact.Decimal); isDecimal {
		if digits := strings.Replace(number.String(), ".", "", 1); len(strings.TrimLeft(digits, "-0")) <= mostFloatDigits {
			return FromNumber(x)
		}
	}
	return held
}

// WithAllDigits returns x as a float64 if that reads back as the same number, and otherwise as an exact.Decimal.
func WithAllDigits(x exact.Real) any {
	nearest, _ := x.Float64()
	back := exact.Float(nearest)
	if exact.IsFloat(x) || !exact.IsFloat(back) && back.Compare(x) == 0 && math.Abs(nearest) < record.MaxExactFloat {
		return nearest
	}
	number, _ := x.Decimal() // which fails only for a float
	return number
}
