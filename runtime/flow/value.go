package flow

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/rulegen/rulegen/runtime/exact"
)

// A Value reads and writes the stored form of one variable.
//
// What every JSON reader keeps exactly is stored as plain JSON. The rest is an
// object whose key names the kind, such as {"duration":"1m30s"}, so a variable
// whose type was edited is refused rather than misread.
type Value interface {
	encode() json.RawMessage
	decode(json.RawMessage) bool
	kind() string
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Bool stores *p.
func Bool[T ~bool](p *T) Value { return boolValue[T]{p} }

// Integer stores *p.
func Integer[T integer](p *T) Value { return integerValue[T]{p} }

// Float stores *p.
func Float[T ~float32 | ~float64](p *T) Value { return floatValue[T]{p} }

// Fraction stores *p.
func Fraction(p *exact.Fraction) Value { return fractionValue{p} }

// Text stores *p.
func Text[T ~string](p *T) Value { return textValue[T]{p} }

// Duration stores *p.
func Duration[T ~int64](p *T) Value { return durationValue[T]{p} }

type boolValue[T ~bool] struct{ p *T }

func (v boolValue[T]) kind() string            { return "true or false" }
func (v boolValue[T]) encode() json.RawMessage { return strconv.AppendBool(nil, bool(*v.p)) }
func (v boolValue[T]) decode(data json.RawMessage) bool {
	*v.p = string(data) == "true"
	return bool(*v.p) || string(data) == "false"
}

// maxPlainInteger is the largest integer that survives readers that hold all
// numbers in a float64.
const maxPlainInteger = 1<<53 - 1

type integerValue[T integer] struct{ p *T }

func (v integerValue[T]) kind() string {
	return "an integer that fits in " + reflect.TypeFor[T]().Kind().String()
}

func (v integerValue[T]) encode() json.RawMessage {
	digits := strconv.FormatUint(uint64(*v.p), 10)
	if *v.p < 0 {
		digits = strconv.FormatInt(int64(*v.p), 10)
	}
	if math.Abs(float64(*v.p)) > maxPlainInteger {
		return tagged("integer", digits)
	}
	return json.RawMessage(digits)
}

func (v integerValue[T]) decode(data json.RawMessage) bool {
	number, ok := exactNumber(data)
	if !ok || !number.IsInt() {
		return false
	}
	n := number.Num()
	if n.Sign() < 0 {
		*v.p = T(n.Int64())
		return n.IsInt64() && *v.p < 0 && int64(*v.p) == n.Int64()
	}
	*v.p = T(n.Uint64())
	return n.IsUint64() && *v.p >= 0 && uint64(*v.p) == n.Uint64()
}

type floatValue[T ~float32 | ~float64] struct{ p *T }

func (v floatValue[T]) kind() string {
	return "a number that fits in " + reflect.TypeFor[T]().Kind().String()
}

func (v floatValue[T]) encode() json.RawMessage {
	f := float64(*v.p)
	text := strconv.FormatFloat(f, 'g', -1, reflect.TypeFor[T]().Bits())
	if math.IsNaN(f) || math.IsInf(f, 0) || text == "-0" {
		return tagged("float", text)
	}
	return json.RawMessage(text)
}

func (v floatValue[T]) decode(data json.RawMessage) bool {
	bits := reflect.TypeFor[T]().Bits()
	if text, ok := untagged("float", data); ok {
		f, err := strconv.ParseFloat(text, bits)
		*v.p = T(f)
		return err == nil
	}
	number, ok := exactNumber(data)
	if !ok {
		return false
	}
	f, _ := number.Float64()
	if bits == 32 {
		narrow, _ := number.Float32()
		f = float64(narrow)
	}
	*v.p = T(f)
	return !math.IsInf(f, 0)
}

type fractionValue struct{ p *exact.Fraction }

func (v fractionValue) kind() string            { return "a finite number" }
func (v fractionValue) encode() json.RawMessage { return tagged("fraction", v.p.RatString()) }
func (v fractionValue) decode(data json.RawMessage) bool {
	number, ok := exactNumber(data)
	if ok {
		*v.p = exact.Constant(number.RatString())
	}
	return ok
}

// exactNumber reads any finite stored number, so that a variable may change
// from one number type to another that holds its value.
func exactNumber(data json.RawMessage) (*big.Rat, bool) {
	text, ok := untagged("integer", data)
	if !ok {
		text, ok = untagged("fraction", data)
	}
	if !ok {
		text = string(data)
	}
	return new(big.Rat).SetString(text)
}

type textValue[T ~string] struct{ p *T }

func (v textValue[T]) kind() string { return "text" }

func (v textValue[T]) encode() json.RawMessage {
	text := string(*v.p)
	if !utf8.ValidString(text) {
		return tagged("base64", base64.StdEncoding.EncodeToString([]byte(text)))
	}
	return quoted(text)
}

func (v textValue[T]) decode(data json.RawMessage) bool {
	if encoded, ok := untagged("base64", data); ok {
		text, err := base64.StdEncoding.DecodeString(encoded)
		*v.p = T(text)
		return err == nil
	}
	// Not into a T, which may have JSON methods of its own.
	var text string
	err := json.Unmarshal(data, &text)
	*v.p = T(text)
	return err == nil
}

type durationValue[T ~int64] struct{ p *T }

func (v durationValue[T]) kind() string { return "a duration" }

func (v durationValue[T]) encode() json.RawMessage {
	return tagged("duration", time.Duration(*v.p).String())
}

func (v durationValue[T]) decode(data json.RawMessage) bool {
	text, _ := untagged("duration", data)
	d, err := time.ParseDuration(text)
	*v.p = T(d)
	return err == nil
}

func quoted(text string) json.RawMessage {
	data, _ := json.Marshal(text) // cannot fail for a string
	return data
}

func tagged(tag, text string) json.RawMessage {
	return fmt.Appendf(nil, `{"%s":%s}`, tag, quoted(text))
}

func untagged(tag string, data json.RawMessage) (string, bool) {
	var object map[string]*string
	if data[0] != '{' || json.Unmarshal(data, &object) != nil || len(object) != 1 || object[tag] == nil {
		return "", false
	}
	return *object[tag], true
}
