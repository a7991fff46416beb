package driver

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

// maxDepth bounds the recursion over a value or type that contains itself.
const maxDepth = 1000

// encode returns v as JSON. Unlike encoding/json, it includes unexported and empty fields, and writes
// NaN and the infinities as strings. depth is the number of values that surround v.
func (s *Session) encode(v reflect.Value, depth int) (json.RawMessage, error) {
	switch {
	case depth > maxDepth:
		return nil, errors.New("the result contains itself")
	case !v.IsValid():
		return json.RawMessage("null"), nil
	case v.Kind() == reflect.Pointer, v.Kind() == reflect.Interface:
		return s.encode(v.Elem(), depth+1)
	case isExactNumber(v.Type()):
		text := fmt.Sprint(v.Interface())
		if !json.Valid([]byte(text)) { // NaN or an infinity
			return json.Marshal(text)
		}
		return json.RawMessage(text), nil
	}
	v = show.Addressable(v)
	switch pointer := v.Addr().Interface().(type) {
	case json.Marshaler, encoding.TextMarshaler, *[]byte:
		return json.Marshal(pointer)
	}
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		if f := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
			return json.Marshal(fmt.Sprint(f))
		}
	case reflect.Slice, reflect.Array:
		elements := make([]json.RawMessage, v.Len())
		for i := range elements {
			var err error
			elements[i], err = s.encode(v.Index(i), depth+1)
			if err != nil {
				return nil, err
			}
		}
		return json.Marshal(elements)
	case reflect.Map:
		members := reflect.MakeMap(reflect.MapOf(v.Type().Key(), reflect.TypeFor[json.RawMessage]()))
		for key, value := range v.Seq2() {
			member, err := s.encode(value, depth+1)
			if err != nil {
				return nil, err
			}
			members.SetMapIndex(key, reflect.ValueOf(member))
		}
		return json.Marshal(members.Interface())
	case reflect.Struct:
		return s.encodeStruct(v, depth)
	}
	return json.Marshal(v.Interface())
}

func (s *Session) encodeStruct(v reflect.Value, depth int) (json.RawMessage, error) {
	members := map[string]json.RawMessage{}
	for _, f := range record.Fields(v.Type()) {
		value, ok := f.In(v, false)
		if !ok || f.Key == "" {
			continue
		}
		member, err := s.encode(value, depth+1)
		if err != nil {
			return nil, err
		}
		if f.Quoted && string(member) != "null" {
			member, _ = json.Marshal(string(member)) // cannot fail for a string
		}
		members[f.Key] = member
	}
	return json.Marshal(members)
}

// isExactNumber reports whether t is exact.Decimal or exact.Real. It goes by name, because the rules
// use the module's copy of that package, which is not the driver's.
func isExactNumber(t reflect.Type) bool {
	return (t.Name() == "Decimal" || t.Name() == "Real") && strings.HasSuffix(t.PkgPath(), "/exact")
}
