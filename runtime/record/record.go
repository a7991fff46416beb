// Package record reads JSON into Go values for rules, and compares such values part by part.
//
// [Decoder] is the only reader of facts. The UnmarshalJSON method of an own type, the conversion of a
// loose value to a struct, list or map, and "rulegen run" all use it, so they accept the same input.
//
// encoding/json checks the syntax. The decoder then goes through the valid text once, and stores each
// value straight into its place. What it needs to know about a Go type, such as the keys of a struct, is
// worked out on first use and cached as a plan.
package record

import (
	"encoding"
	"reflect"
	"strings"
)

// Is reports whether t is an own record: a struct that rules declare with `type T { … }`.
// The generator marks such a struct by the tags of its fields.
func Is(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() == 0 {
		return false
	}
	tag := t.Field(0).Tag
	return strings.HasPrefix(string(tag), Tag(tag.Get("rulegen"), false))
}

// Tag returns the struct tag for a field of an own record, given the field's name in the rules.
// endsOpen is set for the last field of a type whose body ends in `...`.
func Tag(name string, endsOpen bool) string {
	tag := `json:"` + name + `" rulegen:"` + name + `"`
	if endsOpen {
		tag += ` otherKeys:"ignore"`
	}
	return tag
}

// isOpen reports whether the own record t was declared with `...`, and so accepts unknown JSON keys.
func isOpen(t reflect.Type) bool { return t.Field(t.NumField()-1).Tag.Get("otherKeys") == "ignore" }

// IsNull reports whether t is a nullable wrapper such as sql.NullInt64. Field 0 of such a struct is
// its value, and field 1 says whether the value is valid.
func IsNull(t reflect.Type) bool {
	switch t.PkgPath() {
	case "database/sql", "github.com/shopspring/decimal", "github.com/govalues/decimal":
		return strings.HasPrefix(t.Name(), "Null")
	}
	return false
}

// Optional reports whether type t has a value that means "missing", such as a nil pointer, so that
// JSON may leave it out.
func Optional(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func, reflect.Chan:
		return true
	}
	return IsNull(t)
}

// TracksPresence reports whether t is a user's wrapper that records for itself whether the JSON gave a value, as
// Optional[T] struct{ Value T; Set bool } does. Such a struct has an UnmarshalJSON method, and either embeds a
// wrapper for which [IsNull] holds, or has bool flags beside at most one other field.
func TracksPresence(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || strategyFor(t) != byUnmarshalJSON {
		return false
	}
	flags := 0
	for i := range t.NumField() {
		if field := t.Field(i); field.Type.Kind() == reflect.Bool || field.Anonymous && (IsNull(field.Type) || TracksPresence(field.Type)) {
			flags++
		}
	}
	return flags > 0 && t.NumField()-flags <= 1
}

// IsOpaque reports whether t is a struct that only its UnmarshalJSON method can fill, because none of its fields is exported.
func IsOpaque(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for i := range t.NumField() {
		if t.Field(i).IsExported() {
			return false
		}
	}
	return t.NumField() > 0 && planFor(t).strategy == byUnmarshalJSON
}

// IsScalar reports whether a value of type t is given or missing as a whole: a bool, number or string,
// a struct that is read from text, such as a time, or an array of these, such as a UUID.
// The generator must classify types in the same way when it instruments rules.
func IsScalar(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return IsScalar(t.Elem())
	case reflect.Struct:
		return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	}
	return t.Kind() <= reflect.Float64 || t.Kind() == reflect.String
}
