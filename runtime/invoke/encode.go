package invoke

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

// maxDepth bounds the recursion over a value that contains itself.
const maxDepth = 1000

// AppendJSON appends the JSON of a rule's result to out. Unlike encoding/json, it includes unexported
// and empty fields, sorts a struct's fields by their keys, writes a nil list or map as an empty one, and
// writes NaN and the infinities as strings.
//
// No number of JSON equals a decimal whose digits never end, so such a decimal is rounded after over 30 digits.
// exact is then the result once more, with a string such as "1/3" in the decimal's place. Otherwise exact is nil.
func AppendJSON(out []byte, result reflect.Value) (extended, exact []byte, err error) {
	extended, err = encoder{}.append(out, result)
	if err != errEndless {
		return extended, nil, err
	}
	extended, err = encoder{endless: roundEndless}.append(out, result)
	if err == nil {
		exact, err = encoder{endless: quoteEndless}.append(nil, result)
	}
	return extended, exact, err
}

// errEndless stops an encoder with the policy refuseEndless at a decimal whose digits never end.
var errEndless = errors.New("a decimal has no last digit")

// An encoder writes one value as JSON.
type encoder struct {
	depth   int // how many values surround this one
	endless endlessPolicy
}

// An endlessPolicy says what to do with a decimal whose digits never end.
type endlessPolicy int

const (
	refuseEndless endlessPolicy = iota
	roundEndless
	quoteEndless
)

func (e encoder) append(out []byte, v reflect.Value) ([]byte, error) {
	e.depth++
	switch {
	case e.depth > maxDepth:
		return nil, fmt.Errorf("the result contains itself, or is nested over %d deep", maxDepth)
	case !v.IsValid():
		return append(out, "null"...), nil
	case v.Kind() == reflect.Pointer, v.Kind() == reflect.Interface:
		return e.append(out, v.Elem())
	}
	switch layout := layoutOf(v.Type()); {
	case layout.exactNumber:
		return e.appendExactNumber(out, show.Addressable(v).Addr().Interface())
	case layout.marshalsItself:
		return appendMarshaled(out, show.Addressable(v).Addr().Interface())
	case v.Kind() == reflect.Struct:
		return e.appendStruct(out, show.Addressable(v), layout.fields)
	case v.Kind() == reflect.Slice, v.Kind() == reflect.Array:
		return e.appendList(out, v)
	case v.Kind() == reflect.Map:
		return e.appendMap(out, v)
	case v.Kind() == reflect.String:
		return record.AppendString(out, v.String()), nil
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(out, v.Bool()), nil
	case v.CanInt():
		return strconv.AppendInt(out, v.Int(), 10), nil
	case v.CanFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return record.AppendString(out, fmt.Sprint(v.Float())), nil
	}
	return appendMarshaled(out, v.Interface())
}

func appendMarshaled(out []byte, value any) ([]byte, error) {
	text, err := json.Marshal(value)
	return append(out, text...), err
}

// appendExactNumber appends number, which points to an exact.Decimal or an exact.Real.
func (e encoder) appendExactNumber(out []byte, number any) ([]byte, error) {
	decimal, ok := number.(encoding.TextMarshaler)
	if !ok {
		text := fmt.Sprint(number)
		if !json.Valid([]byte(text)) { // NaN or an infinity
			return record.AppendString(out, text), nil
		}
		return append(out, text...), nil
	}
	switch text, err := decimal.MarshalText(); {
	case !slices.Contains(text, '/'):
		return append(out, text...), err
	case e.endless == roundEndless:
		return appendMarshaled(out, number)
	case e.endless == quoteEndless:
		return record.AppendString(out, string(text)), nil
	}
	return nil, errEndless
}

func (e encoder) appendList(out []byte, list reflect.Value) (_ []byte, err error) {
	out = append(out, '[')
	for i := 0; i < list.Len() && err == nil; i++ {
		if i > 0 {
			out = append(out, ',')
		}
		out, err = e.append(out, list.Index(i))
	}
	return append(out, ']'), err
}

// appendMap leaves the spelling and the order of the keys to encoding/json.
func (e encoder) appendMap(out []byte, m reflect.Value) ([]byte, error) {
	members := reflect.MakeMap(reflect.MapOf(m.Type().Key(), reflect.TypeFor[json.RawMessage]()))
	for key, value := range m.Seq2() {
		member, err := e.append(nil, value)
		if err != nil {
			return nil, err
		}
		members.SetMapIndex(key, reflect.ValueOf(json.RawMessage(member)))
	}
	return appendMarshaled(out, members.Interface())
}

// appendStruct appends the given fields of the addressable struct v, as an object.
func (e encoder) appendStruct(out []byte, v reflect.Value, fields []record.Field) (_ []byte, err error) {
	out = append(out, '{')
	empty := len(out)
	for i := range fields {
		value, ok := fields[i].In(v, false)
		if !ok {
			continue
		}
		if len(out) > empty {
			out = append(out, ',')
		}
		out = append(record.AppendString(out, fields[i].Key), ':')
		start := len(out)
		out, err = e.append(out, value)
		if err != nil {
			return nil, err
		}
		if fields[i].Quoted && string(out[start:]) != "null" {
			out = record.AppendString(out[:start], string(out[start:]))
		}
	}
	return append(out, '}'), nil
}

// A layout holds what the encoder needs to know about a type, so that reflection works it out only once.
type layout struct {
	exactNumber    bool           // the type is exact.Decimal or exact.Real
	marshalsItself bool           // encoding/json has a rule of its own for the type, or calls one of its methods
	fields         []record.Field // of a struct: those that have a key, sorted by it
}

// layouts maps each reflect.Type to its *layout.
var layouts sync.Map

func layoutOf(t reflect.Type) *layout {
	if cached, ok := layouts.Load(t); ok {
		return cached.(*layout)
	}
	l := &layout{exactNumber: show.Predeclared(t) == "decimal" || isReal(t)}
	switch reflect.New(t).Interface().(type) {
	case json.Marshaler, encoding.TextMarshaler, *[]byte, *json.Number:
		l.marshalsItself = true
	}
	if t.Kind() == reflect.Struct {
		l.fields = slices.DeleteFunc(slices.Clone(record.Fields(t)), func(f record.Field) bool { return f.Key == "" })
		slices.SortFunc(l.fields, func(a, b record.Field) int { return strings.Compare(a.Key, b.Key) })
	}
	layouts.Store(t, l)
	return l
}

// isReal reports whether t is the exact.Real of any module's copy of the runtime: the struct that wraps a decimal in that type's own package.
func isReal(t reflect.Type) bool {
	return t.Name() == "Real" && t.Kind() == reflect.Struct && t.NumField() == 1 &&
		show.Predeclared(t.Field(0).Type) == "decimal" && t.Field(0).Type.PkgPath() == t.PkgPath()
}
