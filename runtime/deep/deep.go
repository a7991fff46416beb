// Package deep copies values together with all that they refer to.
package deep

import (
	"reflect"
	"time"

	"github.com/rulegen/rulegen/runtime/show"
)

// Copy returns a copy of value that shares no pointer, slice or map with it.
func Copy[T any](value T) T {
	Unshare(reflect.ValueOf(&value).Elem())
	return value
}

// Unshare replaces the pointers, slices and maps in the addressable value v by copies, at any depth.
func Unshare(v reflect.Value) { copier{}.unshare(v) }

// CopyOfTarget returns a pointer to a shallow copy of what pointer points to.
func CopyOfTarget(pointer reflect.Value) reflect.Value {
	copied := reflect.New(pointer.Type().Elem())
	copied.Elem().Set(pointer.Elem())
	return copied
}

// A copier copies a value field by field, unexported fields included. It maps each pointer,
// slice and map that it has met to its copy, so that a cyclic value is copied once.
type copier map[reference]reflect.Value

type reference struct {
	address uintptr
	length  int // of a slice
	typ     reflect.Type
}

// unshare replaces the pointers, slices and maps in the addressable value v by copies. It leaves
// what Go compares by identity: time zones, interned values, map keys, channels, and the pointers
// in interfaces, such as errors.
func (d copier) unshare(v reflect.Value) {
	if v.IsZero() || v.Type() == reflect.TypeFor[*time.Location]() || v.Type().PkgPath() == "unique" {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			d.unshare(show.Exposed(v.Field(i)))
		}
	case reflect.Array:
		d.unshareElements(v)
	case reflect.Interface:
		if v.Elem().Kind() != reflect.Pointer {
			v.Set(d.copyOfValue(v.Elem()))
		}
	case reflect.Pointer, reflect.Slice, reflect.Map:
		v.Set(d.copyOf(v))
	}
}

func (d copier) unshareElements(list reflect.Value) {
	for i := range list.Len() {
		d.unshare(list.Index(i))
	}
}

// copyOfValue returns a deep copy of v, which need not be addressable.
func (d copier) copyOfValue(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	d.unshare(copied)
	return copied
}

// copyOf returns the copy of a pointer, a slice or a map that is not nil.
func (d copier) copyOf(v reflect.Value) reflect.Value {
	original := reference{address: v.Pointer(), typ: v.Type()}
	if v.Kind() == reflect.Slice {
		original.length = v.Len()
	}
	if copied, met := d[original]; met {
		return copied
	}
	switch v.Kind() {
	case reflect.Pointer:
		d[original] = CopyOfTarget(v)
		d.unshare(d[original].Elem())
	case reflect.Slice:
		d[original] = reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v)
		d.unshareElements(d[original])
	default:
		d[original] = reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			d[original].SetMapIndex(key, d.copyOfValue(value))
		}
	}
	return d[original]
}
