package driver

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/runtime/show"
)

// A field is a place in a struct that a JSON key can name.
type field struct {
	name     string // as rules write it, or "" if another field hides it
	key      string // as encoding/json writes it, or "" if it would not
	tagged   bool   // the key comes from a tag
	private  bool   // encoding/json passes over it, and its key is what it would be otherwise
	quoted   bool   // the ",string" option
	embedded bool   // its own fields stand in for it
	index    []int
}

// fieldsOf lists the fields that rules or encoding/json see, promoted and unexported ones too.
func (s *Session) fieldsOf(t reflect.Type) []field {
	if fields, ok := s.fields[t]; ok {
		return fields
	}
	all := s.declaredFields(t, nil, true, []reflect.Type{t})
	rivals := map[string][]field{}
	for _, f := range all {
		rivals[f.key] = append(rivals[f.key], f)
	}
	var fields []field
	for _, f := range all {
		declared := t.FieldByIndex(f.index)
		if visible, _ := t.FieldByName(declared.Name); slices.Equal(visible.Index, f.index) {
			f.name = show.FieldName(declared)
		}
		if slices.ContainsFunc(rivals[f.key], f.yieldsTo) {
			f.key = ""
		}
		if f.name != "" || f.key != "" {
			fields = append(fields, f)
		}
	}
	s.fields[t] = fields
	return fields
}

// yieldsTo reports whether f loses its key to another field. As in encoding/json, the shallower
// wins, then the one with a tag, and of equals neither.
func (f field) yieldsTo(other field) bool {
	switch {
	case slices.Equal(f.index, other.index):
		return false
	case f.private != other.private:
		return f.private
	case len(f.index) != len(other.index):
		return len(f.index) > len(other.index)
	}
	return other.tagged || !f.tagged
}

// declaredFields lists, without names, the fields of the struct t and of those embedded in it.
// t stands at index within the types outer. They have keys only if keyed.
func (s *Session) declaredFields(t reflect.Type, index []int, keyed bool, outer []reflect.Type) (fields []field) {
	for i := range t.NumField() {
		declared := t.Field(i)
		key, options := jsonTag(declared)
		inner := declared.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		promotes := declared.Anonymous && inner.Kind() == reflect.Struct
		f := field{
			tagged:   key != "",
			private:  !declared.IsExported() && !promotes && !s.fraction.IsValid(), // eval's fields are all keys
			quoted:   slices.Contains(options, "string") && inner.Kind() != reflect.Struct && inner.Kind() != reflect.Array && isSingle(inner),
			embedded: promotes && key == "",
			index:    append(slices.Clip(index), i),
		}
		if keyed && !f.embedded && declared.Tag.Get("json") != "-" {
			f.key = cmp.Or(key, show.FieldName(declared))
		}
		if declared.Name != "_" {
			fields = append(fields, f)
		}
		if promotes && !slices.Contains(outer, inner) {
			fields = append(fields, s.declaredFields(inner, f.index, keyed && f.embedded, append(outer, inner))...)
		}
	}
	return fields
}

// jsonTag returns the parts of a field's tag. A key that encoding/json does not accept is "".
func jsonTag(f reflect.StructField) (key string, options []string) {
	parts := strings.Split(f.Tag.Get("json"), ",")
	if strings.ContainsFunc(parts[0], func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", c)
	}) {
		parts[0] = ""
	}
	return parts[0], parts[1:]
}

// findField chooses as encoding/json does, and failing that by any name. An exact spelling comes before one in another case.
func findField(fields []field, key string) int {
	for _, matches := range []func(field) bool{
		func(f field) bool { return f.key == key && !f.private },
		func(f field) bool { return strings.EqualFold(f.key, key) && !f.private },
		func(f field) bool { return f.key == key || f.name == key },
		func(f field) bool { return strings.EqualFold(f.key, key) || strings.EqualFold(f.name, key) },
	} {
		if i := slices.IndexFunc(fields, matches); i >= 0 && key != "" {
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
