// Package missing remembers which facts an input left out, and fails the rules that read them.
//
// A Go int has no value that means "absent". So the reader of the input marks the address of each
// scalar that was null or absent, and instrumented rules look the address up before each read:
//
//	o.Debt    runs as    *Scalar(facts, &o.Debt, false)
//
// A mark belongs to an address, so instrumented rules pass structs by pointer. Where they must copy a
// struct, as into a new list, they use the functions of copy.go, which mark the copy too.
// Code that cannot check its own reads, such as the user's Go, gets a value only after [Complete].
package missing

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

// Facts records what one input value lacks, for one evaluation on one goroutine.
// The zero value records that nothing is missing.
type Facts struct {
	// Needed holds the Go names of the struct fields that the rules could read. An input that lacks only
	// other fields counts as complete. If Needed is nil, every field is needed.
	Needed map[string]bool
	// MarkUnneeded marks the other fields too. That is slower, but lets an explanation show them as missing.
	MarkUnneeded bool

	paths    map[any]string          // by [keyOf] a pointer to each missing scalar or opaque struct, its path in the input, such as o.Items[1].Qty
	entries  map[entry]reflect.Value // for each struct or array in a map, the addressable original that has its marks
	complete map[any]bool            // the pointers and maps in which [Complete] has found nothing missing
}

// An entry identifies one value of one map. Go gives such a value no address.
type entry struct {
	inMap unsafe.Pointer
	key   any
}

// keyOf returns the key of [Facts.paths] for the value that pointer points to. That is the pointer itself,
// whose type tells a struct from its first field. But rules read another module's decimal or date through
// a pointer to their own module's type, so for these the key is the bare address.
func keyOf(pointer any) any {
	if v := reflect.ValueOf(pointer); show.Predeclared(v.Type().Elem()) != "" {
		return v.UnsafePointer()
	}
	return pointer
}

// Any reports whether anything is marked as missing.
func (f *Facts) Any() bool { return len(f.paths) > 0 }

// Path returns the place of v in the input, such as o.Items[1].Qty, if the input gave no value for
// v, and "" otherwise. v is an addressable scalar, such as a number or a string, or an opaque struct.
func (f *Facts) Path(v reflect.Value) string { return f.paths[keyOf(v.Addr().Interface())] }

// Mark records that the input has nothing for the addressable v, and so nothing for any scalar inside v.
// Values that can be nil are not marked, because nil already says that they are missing.
func (f *Facts) Mark(v reflect.Value, path string) {
	switch {
	case record.IsScalar(v.Type()):
		f.setPath(v, path)
	case record.IsNull(v.Type()), record.TracksPresence(v.Type()):
	case v.Kind() == reflect.Struct:
		f.MarkFields(v, path, nil)
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			f.Mark(v.Index(i), path+"["+strconv.Itoa(i)+"]")
		}
	}
}

// MarkFields marks the fields of the addressable struct v that the input left out. given holds a pointer
// to each field that the input named. A field tagged omitempty or omitzero is zero when absent, not missing.
func (f *Facts) MarkFields(v reflect.Value, path string, given map[any]bool) {
	// The fields of another module's opaque struct are never [Facts.Needed], so the struct itself gets a mark.
	if len(given) == 0 && record.IsOpaque(v.Type()) && !record.TracksPresence(v.Type()) {
		f.setPath(v, path)
	}
	for i := range v.NumField() {
		declared, field := v.Type().Field(i), show.Exposed(v.Field(i))
		options := strings.Split(declared.Tag.Get("json"), ",")[1:]
		embedded := reflect.Indirect(field)
		marked := f.MarkUnneeded || f.needs(declared.Name)
		switch {
		case record.IsScalar(field.Type()) && !marked:
			delete(f.paths, keyOf(field.Addr().Interface())) // marked already if the input gave null
		case given[field.Addr().Interface()], slices.Contains(options, "omitempty"), slices.Contains(options, "omitzero"):
		case declared.Anonymous && embedded.Kind() == reflect.Struct && !record.IsScalar(embedded.Type()):
			f.MarkFields(embedded, path, given)
		case marked:
			f.Mark(field, path+"."+show.FieldName(declared))
		}
	}
}

func (f *Facts) setPath(v reflect.Value, path string) {
	if f.paths == nil {
		f.paths = map[any]string{}
	}
	f.paths[keyOf(v.Addr().Interface())] = path
}

func (f *Facts) needs(goField string) bool { return f.Needed == nil || f.Needed[goField] }

// SetEntry records that m[key] is a copy of the addressable original, and so lacks what original lacks.
func (f *Facts) SetEntry(m, key, original reflect.Value) {
	if f.entries == nil {
		f.entries = map[entry]reflect.Value{}
	}
	f.entries[entry{m.UnsafePointer(), key.Interface()}] = original
}
