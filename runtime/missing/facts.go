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
	"encoding"
	"reflect"
	"unsafe"
)

// Facts records what one input value lacks, for one evaluation on one goroutine.
// The zero value records that nothing is missing.
type Facts struct {
	// Needed holds the Go names of the struct fields that the rules could read. Other fields are never
	// marked, so an input that lacks only such fields counts as complete. If Needed is nil, every field is needed.
	Needed map[string]bool

	paths    map[any]string          // for a pointer to each missing scalar, its path in the input, such as o.Items[1].Qty
	entries  map[entry]reflect.Value // for each struct or array in a map, the addressable original that has its marks
	complete map[any]bool            // the pointers and maps in which [Complete] has found nothing missing
}

// An entry identifies one value of one map. Go gives such a value no address.
type entry struct {
	inMap unsafe.Pointer
	key   any
}

// Any reports whether anything is marked as missing.
func (f *Facts) Any() bool { return len(f.paths) > 0 }

// Path returns the path of the addressable scalar v if v is missing, and "" otherwise.
func (f *Facts) Path(v reflect.Value) string { return f.paths[v.Addr().Interface()] }

// Missing records that the addressable scalar v is null or absent in the input. goField is the name of the
// struct field that v is, or "" if v is an element or a parameter.
func (f *Facts) Missing(v reflect.Value, path, goField string) {
	if goField != "" && !f.needs(goField) {
		return
	}
	if f.paths == nil {
		f.paths = map[any]string{}
	}
	f.paths[v.Addr().Interface()] = path
}

func (f *Facts) needs(goField string) bool { return f.Needed == nil || f.Needed[goField] }

// Entry records that m[key] is a copy of the addressable original, and so lacks what original lacks.
func (f *Facts) Entry(m, key, original reflect.Value) {
	if f.entries == nil {
		f.entries = map[entry]reflect.Value{}
	}
	f.entries[entry{m.UnsafePointer(), key.Interface()}] = original
}

// IsScalar reports whether a value of type t is given or missing as a whole: a bool, number or string,
// a struct that is read from text, such as a time, or an array of these, such as a UUID.
// The compiler's package probe must classify types in the same way.
func IsScalar(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return IsScalar(t.Elem())
	case reflect.Struct:
		return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	}
	return t.Kind() <= reflect.Float64 || t.Kind() == reflect.String
}
