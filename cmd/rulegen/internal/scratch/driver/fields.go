package driver

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/runtime/show"
)

// A field is a place in a struct that a JSON key can name.
type field struct {
	name     string // as rules write it
	key      string // as encoding/json writes it, or "" if it would not
	quoted   bool   // the ",string" option
	embedded bool   // its own fields stand in for it
	index    []int
}

// fieldsOf lists the fields that rules see, promoted and unexported ones too.
func (s *Session) fieldsOf(t reflect.Type) []field {
	if fields, ok := s.fields[t]; ok {
		return fields
	}
	var fields []field
	var nested [][]int // embedded fields that JSON keeps under a key of their own
	for _, f := range reflect.VisibleFields(t) {
		tag := f.Tag.Get("json")
		key, options, _ := strings.Cut(tag, ",")
		inner := f.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		entry := field{
			name:     show.FieldName(f),
			quoted:   slices.Contains(strings.Split(options, ","), "string"),
			embedded: f.Anonymous && key == "" && inner.Kind() == reflect.Struct,
			index:    f.Index,
		}
		inNested := slices.ContainsFunc(nested, func(outer []int) bool {
			return len(outer) < len(f.Index) && slices.Equal(outer, f.Index[:len(outer)])
		})
		if tag != "-" && !entry.embedded && !inNested {
			entry.key = cmp.Or(key, entry.name)
		}
		if f.Anonymous && !entry.embedded {
			nested = append(nested, f.Index)
		}
		if f.Name != "_" {
			fields = append(fields, entry)
		}
	}
	s.fields[t] = fields
	return fields
}

// findField prefers the JSON key to the Go name, and an exact spelling to one in another case.
func findField(fields []field, key string) int {
	for _, matches := range []func(field) bool{
		func(f field) bool { return f.key == key && key != "" },
		func(f field) bool { return f.name == key },
		func(f field) bool { return strings.EqualFold(f.key, key) && key != "" },
		func(f field) bool { return strings.EqualFold(f.name, key) },
	} {
		if i := slices.IndexFunc(fields, matches); i >= 0 {
			return i
		}
	}
	return -1
}

// in returns the field of the addressable struct v. An embedded pointer on the
// way that is nil is given a value if create is set; otherwise ok is false.
func (f field) in(v reflect.Value, create bool) (_ reflect.Value, ok bool) {
	for _, i := range f.index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				if !create {
					return v, false
				}
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = show.Exposed(v.Field(i))
	}
	return v, true
}
