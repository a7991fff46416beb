package record

import (
	"encoding"
	"encoding/json"
	"math"
	"math/big"
	"reflect"
	"strconv"
)

// leaf decodes a value that the decoder does not go into: a bool, number or string, or any JSON for a
// type that decodes itself.
func (r *reader) leaf(p *plan, v reflect.Value) *Error {
	start := r.offset
	text := r.skip()
	ok, err := setLeaf(p, v, text)
	if _, wrongType := err.(*json.UnmarshalTypeError); !ok || wrongType {
		return r.errorAt(start, "%s must be %s, not %s", r.path(), r.wanted(v.Type(), text), text.Describe())
	}
	if err != nil {
		problem := At(r.path(), err)
		problem.Offset = start
		return problem
	}
	if p.strategy == asFloat && roundsInteger(v, text) || p.shortDecimal && roundsDecimal(v, text) {
		return r.errorAt(start, "%s cannot hold %s, which has too many digits for a %s", r.path(), text.Describe(), v.Type())
	}
	if p.holdsTime {
		pinOffsets(v, maxPinDepth)
	}
	return nil
}

// setLeaf decodes the JSON value text into v, by the strategy in p, the plan for v's type. ok is
// false if text is not a value of that type. err is the error of a type that decodes itself, or of
// encoding/json.
func setLeaf(p *plan, v reflect.Value, text JSON) (ok bool, err error) {
	switch s, kind := p.strategy, text.Kind(); {
	case s == byUnmarshalJSON:
		return true, v.Addr().Interface().(json.Unmarshaler).UnmarshalJSON(text)
	case s == byUnmarshalText && kind == String:
		return true, v.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText(text.unquoted())
	case s == byEncodingJSON, s == asList && kind == String: // encoding/json reads a []byte from base64
		return true, json.Unmarshal(text, v.Addr().Interface())
	case s == asString && kind == String:
		v.SetString(text.Text())
		return true, nil
	case s == asBool && kind == Bool:
		v.SetBool(text[0] == 't')
		return true, nil
	case s == asTime && kind == String:
		t, err := ParseTime(text.Text())
		v.Set(reflect.ValueOf(t))
		return err == nil, nil
	case s == asDuration && kind == String:
		d, err := ParseDuration(text.Text())
		v.SetInt(int64(d))
		return err == nil, nil
	case (s == asInt || s == asDuration) && kind == Number:
		n, err := strconv.ParseInt(string(integerDigits(text)), 10, v.Type().Bits())
		v.SetInt(n)
		return err == nil, nil
	case s == asUint && kind == Number:
		n, err := strconv.ParseUint(string(integerDigits(text)), 10, v.Type().Bits())
		v.SetUint(n)
		return err == nil, nil
	case s == asFloat && kind == Number:
		f, err := strconv.ParseFloat(string(text), v.Type().Bits())
		v.SetFloat(f)
		return err == nil, nil
	}
	return false, nil
}

// roundsInteger reports whether number is a whole number in plain digits, and the float v that was read from
// it neither equals it nor prints as it. JSON encoders print a large float in plain digits, ending in zeros.
// JavaScript has only float64, so it prints a float32 with the digits of that.
func roundsInteger(v reflect.Value, number JSON) bool {
	const safeDigits = 7 // even a float32 holds every integer of this length
	if len(number) <= safeDigits || hasFloatSyntax(number) {
		return false
	}
	printsAs := func(places, bits int) bool {
		return strconv.FormatFloat(v.Float(), 'f', places, bits) == string(number)
	}
	return !printsAs(-1, v.Type().Bits()) && !printsAs(-1, 64) && !printsAs(0, 64)
}

// A shortDecimal is govalues' Decimal, which rounds a number of over 19 digits as it reads it.
type shortDecimal interface {
	Coef() uint64
	Scale() int
	IsNeg() bool
}

// roundsDecimal reports whether the [shortDecimal] v has fewer digits than number, from which it was read.
func roundsDecimal(v reflect.Value, number JSON) bool {
	kept := strconv.AppendUint(nil, v.Interface().(shortDecimal).Coef(), 10)
	return significantDigits(kept) < significantDigits(number)
}

// MaxExactFloat is 2⁵³. From here on a float64 cannot tell neighbouring integers apart.
const MaxExactFloat = 1 << 53

// floatDigits is how many significant digits of any decimal survive a round trip through a float64.
const floatDigits = 15

// integerDigits rewrites a whole number that is written as a float, such as 3.0 or 1e3, as plain digits,
// because spreadsheets and data frames write integers that way. It returns any other number unchanged.
// So a float of 2⁵³ or more is not taken for an integer: the program that wrote it may have rounded it.
func integerDigits(number JSON) JSON {
	if !hasFloatSyntax(number) {
		return number
	}
	digits := significantDigits(number)
	if digits == 0 {
		return JSON("0")
	}
	// These limits also keep the exact arithmetic below cheap.
	f, _ := strconv.ParseFloat(string(number), 64)
	if digits > floatDigits+1 || len(number) > 1000 || math.Abs(f) < 1 || math.Abs(f) >= MaxExactFloat {
		return number
	}
	if value, _ := new(big.Rat).SetString(string(number)); value.IsInt() {
		return JSON(value.RatString())
	}
	return number
}

// hasFloatSyntax reports whether a number has a decimal point or an exponent.
func hasFloatSyntax(number JSON) bool {
	for _, b := range number {
		if b == '.' || b == 'e' || b == 'E' {
			return true
		}
	}
	return false
}

// significantDigits counts a number's digits from the first that is not 0 to the last that is not 0: 3 for 0.01050e7.
func significantDigits(number JSON) (count int) {
	seen := 0
	for _, b := range number {
		switch {
		case b == 'e' || b == 'E':
			return count
		case '1' <= b && b <= '9':
			seen++
			count = seen
		case b == '0' && seen > 0:
			seen++
		}
	}
	return count
}

// looseLiteral returns null, a bool, a string or a number as an `any` holds it. A number is a float64,
// as from encoding/json, if the float prints as the same number. Otherwise it is a json.Number.
func looseLiteral(text JSON) any {
	switch text.Kind() {
	case Null:
		return nil
	case Bool:
		return text[0] == 't'
	case String:
		return text.Text()
	}
	const leastNormal = 0x1p-1022 // smaller floats have fewer digits
	f, _ := strconv.ParseFloat(string(text), 64)
	digits := significantDigits(text)
	if digits == 0 || digits <= floatDigits && leastNormal <= math.Abs(f) && math.Abs(f) < 1e15 {
		return f
	}
	return json.Number(text)
}
