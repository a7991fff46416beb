package flow

import (
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/runtime/exact"
)

// maxPlainInteger is the largest integer that is stored as a plain JSON number. A larger one would
// be rounded by a database or a JSON library that holds all numbers in a float64.
const maxPlainInteger = 1<<53 - 1

type integerCodec struct{}

func (integerCodec) encode(out []byte, v reflect.Value) ([]byte, error) {
	switch {
	case v.CanUint() && v.Uint() <= maxPlainInteger:
		return strconv.AppendUint(out, v.Uint(), 10), nil
	case v.CanUint():
		return appendTagged(out, "integer", strconv.FormatUint(v.Uint(), 10)), nil
	case -maxPlainInteger <= v.Int() && v.Int() <= maxPlainInteger:
		return strconv.AppendInt(out, v.Int(), 10), nil
	}
	return appendTagged(out, "integer", strconv.FormatInt(v.Int(), 10)), nil
}

func (integerCodec) decode(data jsonValue, v reflect.Value) error {
	var err error
	if digits := wholeDigits(data); v.CanUint() {
		var n uint64
		n, err = strconv.ParseUint(digits, 10, v.Type().Bits())
		v.SetUint(n)
	} else {
		var n int64
		n, err = strconv.ParseInt(digits, 10, v.Type().Bits())
		v.SetInt(n)
	}
	if err == nil {
		return nil
	}
	return refuseUnless(false, data, "an integer in the range of "+v.Kind().String())
}

// wholeDigits returns the decimal digits of a stored whole number, however a database has spelled
// it: 2, 2.0 or 0.2e1. For any other value it returns text that strconv's integer parsers reject.
func wholeDigits(data jsonValue) string {
	if !strings.ContainsAny(string(data), ".eE{") {
		return string(data)
	}
	number, ok := exactNumber(data)
	if !ok {
		return ""
	}
	// A plain number with a dot or an exponent was a float. Beyond 2^53 its shortest digits need not
	// be its value: 2^60 prints as 1.152921504606847e+18.
	if _, isFloat := number.Float64(); !isFloat && !data.isObject() {
		return ""
	}
	return number.RatString()
}

// exactNumber reads any finite stored number, so that a variable may change
// from one number type to another that holds its value.
func exactNumber(data jsonValue) (*big.Rat, bool) {
	for _, tag := range []string{"integer", "fraction"} {
		if text, ok := data.tagged(tag); ok {
			// Marshal writes only digits here. Accepting an exponent would let a short text be a
			// huge number.
			if strings.Trim(text, "-/0123456789") != "" {
				return nil, false
			}
			return new(big.Rat).SetString(text)
		}
	}
	number, err := exact.Parse(string(data))
	if err != nil {
		return nil, false
	}
	return new(big.Rat).SetString(number.RatString())
}

type floatCodec struct{}

func (floatCodec) encode(out []byte, v reflect.Value) ([]byte, error) {
	f := v.Float()
	text := strconv.FormatFloat(f, 'g', -1, v.Type().Bits())
	if math.IsNaN(f) || math.IsInf(f, 0) || text == "-0" {
		return appendTagged(out, "float", text), nil
	}
	return append(out, text...), nil
}

func (floatCodec) decode(data jsonValue, v reflect.Value) error {
	bits, want := v.Type().Bits(), "a number that a "+v.Kind().String()+" holds exactly"
	if text, special := data.tagged("float"); special {
		f, err := strconv.ParseFloat(text, bits)
		v.SetFloat(f)
		return refuseUnless(err == nil, data, want)
	}
	if wide, err := strconv.ParseFloat(string(data), 64); err == nil && (math.Abs(wide) <= maxPlainInteger || strings.ContainsAny(string(data), ".eE")) {
		// This is a float64 or a small integer. A float32 holds it if it prints as the same number.
		f, err := strconv.ParseFloat(string(data), bits)
		v.SetFloat(f)
		printed, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'g', -1, bits), 64)
		return refuseUnless(err == nil && (f == wide || printed == wide), data, want)
	}
	number, ok := exactNumber(data)
	if !ok {
		return refuseUnless(false, data, want)
	}
	f := nearest(number, bits)
	v.SetFloat(f)
	if math.IsInf(f, 0) {
		return refuseUnless(false, data, want)
	}
	// In rules a float stands for the decimal that it prints as, so 23/20 fits in the float 1.15. A
	// tagged whole number must fit to the last bit. A plain one is a float that a store spelled out.
	printed, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, bits))
	mustBeExact := number.IsInt() && data.isObject()
	return refuseUnless(number.Cmp(new(big.Rat).SetFloat64(f)) == 0 || !mustBeExact && number.Cmp(printed) == 0, data, want)
}

func nearest(number *big.Rat, bits int) float64 {
	if bits == 32 {
		narrow, _ := number.Float32()
		return float64(narrow)
	}
	f, _ := number.Float64()
	return f
}

type decimalCodec struct{}

func (decimalCodec) encode(out []byte, v reflect.Value) ([]byte, error) {
	return appendTagged(out, "fraction", pointerTo[exact.Decimal](v).RatString()), nil
}

func (decimalCodec) decode(data jsonValue, v reflect.Value) error {
	number, ok := exactNumber(data)
	if ok {
		*pointerTo[exact.Decimal](v) = exact.Constant(number.RatString())
	}
	return refuseUnless(ok, data, "a finite number")
}

// bigFloatCodec stores a big.Float in hexadecimal, which is exact, with its precision and rounding
// mode. The type's own UnmarshalText would round every number to 64 bits.
type bigFloatCodec struct{}

func (bigFloatCodec) encode(out []byte, v reflect.Value) ([]byte, error) {
	f := pointerTo[big.Float](v)
	out = appendText(append(out, '{'), "text", f.Text('p', 0))
	out = strconv.AppendUint(appendKey(out, "precision"), uint64(f.Prec()), 10)
	out = strconv.AppendUint(appendKey(out, "mode"), uint64(f.Mode()), 10)
	return append(out, '}'), nil
}

func (bigFloatCodec) decode(data jsonValue, v reflect.Value) error {
	f, members := pointerTo[big.Float](v), data.object()
	if number, ok := exactNumber(data); ok {
		return refuseUnless(f.SetRat(number).Acc() == big.Exact, data, "a number that a big.Float holds exactly")
	}
	text, _ := members["text"].text()
	if members["precision"] == "" {
		return refuseUnless(readDecimalText(f, text), data, "a number that a big.Float holds exactly")
	}
	precision, errPrecision := strconv.ParseUint(wholeDigits(members["precision"]), 10, 32)
	mode, errMode := strconv.ParseUint(wholeDigits(members["mode"]), 10, 8)
	const bitsPerHexDigit = 4
	_, ok := f.SetPrec(bitsPerHexDigit * uint(len(text))).SetString(text)
	ok = ok && errPrecision == nil && errMode == nil && mode <= uint64(big.ToPositiveInf) && f.MinPrec() <= uint(precision)
	if ok {
		f.SetPrec(uint(precision)).SetMode(big.RoundingMode(mode))
	}
	return refuseUnless(ok, data, "a big.Float")
}

// readDecimalText sets f from text that was stored without a precision, and reports whether no digit
// was lost. Version 2 stored a big.Float so, with 64 bits unless the variable had just been added.
// The text may also come from a variable that had another type, such as *big.Int.
func readDecimalText(f *big.Float, text string) bool {
	const version2Bits, bitsPerDigit = 64, 4
	for _, precision := range []uint{version2Bits, max(version2Bits, bitsPerDigit*uint(len(text)))} {
		if _, ok := f.SetPrec(precision).SetString(text); ok && f.Text('g', -1) == text {
			return true
		}
	}
	number, ok := new(big.Rat).SetString(text)
	return ok && f.SetPrec(0).SetRat(number).Acc() == big.Exact
}

// decodeBigNumber sets target, if it is a *big.Int or a *big.Rat, from a number that was stored
// when the variable had one of the language's own number types. It reports whether it did.
func decodeBigNumber(data jsonValue, target any) bool {
	switch target := target.(type) {
	case *big.Int:
		_, ok := target.SetString(wholeDigits(data), 10)
		return ok
	case *big.Rat:
		number, ok := exactNumber(data)
		if ok {
			target.Set(number)
		}
		return ok
	}
	return false
}
