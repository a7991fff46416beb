package driver

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/rulegen/rulegen/runtime/missing"
	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

func isSingle(t reflect.Type) bool { return missing.IsScalar(t) }

// noteMissing records that the input has nothing for v, and so nothing for any scalar inside v.
// goField is the name of the struct field that v is, or "".
func (s *Session) noteMissing(v reflect.Value, path, goField string) {
	_, readsItself := v.Addr().Interface().(json.Unmarshaler)
	switch {
	case isSingle(v.Type()):
		s.facts.Missing(v, path, goField)
	case record.IsNull(v.Type()):
	case v.Kind() == reflect.Struct && (!readsItself || record.Is(v.Type())):
		s.noteStruct(v, path, nil)
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			s.noteMissing(v.Index(i), path+"["+strconv.Itoa(i)+"]", "")
		}
	}
}

// noteStruct records as missing the fields of v whose addresses are not in given.
func (s *Session) noteStruct(v reflect.Value, path string, given map[any]bool) {
	for i := range v.NumField() {
		declared, place := v.Type().Field(i), show.Exposed(v.Field(i))
		_, options := jsonTag(declared)
		inner := reflect.Indirect(place)
		switch {
		case given[place.Addr().Interface()], slices.Contains(options, "omitempty"), slices.Contains(options, "omitzero"):
		case declared.Anonymous && inner.Kind() == reflect.Struct && !isSingle(inner.Type()):
			s.noteStruct(inner, path, given)
		default:
			s.noteMissing(place, path+"."+show.FieldName(declared), declared.Name)
		}
	}
}
