package driver

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/rulegen/rulegen/runtime/show"
)

// maxDepth ends the encoding of a result that contains itself.
const maxDepth = 1000

// encode returns the JSON of v. It is that of encoding/json, but has unexported
// and empty fields too, and numbers that are not finite as text.
func (s *Session) encode(v reflect.Value, depth int) (json.RawMessage, error) {
	switch {
	case depth > maxDepth:
		return nil, errors.New("the result contains itself")
	case !v.IsValid():
		return json.RawMessage("null"), nil
	case v.Kind() == reflect.Pointer, v.Kind() == reflect.Interface:
		return s.encode(v.Elem(), depth+1)
	case s.isDecimal(v.Type()):
		return json.RawMessage(fmt.Sprint(v.Interface())), nil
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
	for _, f := range s.fieldsOf(v.Type()) {
		value, ok := f.in(v, false)
		if !ok || f.key == "" {
			continue
		}
		member, err := s.encode(value, depth+1)
		if err != nil {
			return nil, err
		}
		if f.quoted && string(member) != "null" {
			member, _ = json.Marshal(string(member)) // cannot fail for a string
		}
		members[f.key] = member
	}
	return json.Marshal(members)
}
