package flow

import (
	"reflect"
	"time"
)

// Unshare replaces everything that *variable refers to by a copy. Generated code calls it after
// each assignment, so that later changes to the assigned value do not show in the variable.
func Unshare[T any](variable *T) { unshare(reflect.ValueOf(variable).Elem()) }

// unshare replaces everything that v refers to by a copy. v is addressable, and of a type that a
// flow variable may have.
func unshare(v reflect.Value) {
	switch c, _ := codecOf(v.Type()); c.(type) {
	case listCodec:
		if v.Kind() == reflect.Slice && v.Len() > 0 {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		if _, version := codecOf(v.Type().Elem()); version > 1 { // No type of version 1 holds references.
			for i := range v.Len() {
				unshare(v.Index(i))
			}
		}
	case pointerCodec:
		if !v.IsNil() {
			v.Set(copyOfTarget(v))
			unshare(v.Elem())
		}
	case recordCodec:
		unshareFields(v)
	case bigFloatCodec:
		deepCopier{}.unshare(v)
	case marshalerCodec:
		// Writing the value and reading it back lets the type keep its own invariants, such as a
		// pointer to the one value of a currency. That copy is used only if nothing was lost in it.
		copied := reflect.New(v.Type()).Elem()
		data, err := c.encode(nil, v)
		if err == nil && c.decode(jsonValue(data), copied) == nil && reflect.DeepEqual(copied.Interface(), v.Interface()) {
			v.Set(copied)
		} else {
			deepCopier{}.unshare(v)
		}
	}
}

func unshareFields(v reflect.Value) {
	for i := range v.NumField() {
		unshare(v.Field(i))
	}
}

// copyOfTarget returns a pointer to a shallow copy of what pointer points to.
func copyOfTarget(pointer reflect.Value) reflect.Value {
	copied := reflect.New(pointer.Type().Elem())
	copied.Elem().Set(pointer.Elem())
	return copied
}

// A deepCopier copies a value field by field, unexported fields included. It maps each pointer,
// slice and map that it has met to its copy, so that a cyclic value is copied once.
type deepCopier map[reference]reflect.Value

type reference struct {
	address uintptr
	length  int // of a slice
	typ     reflect.Type
}

// unshare replaces the pointers, slices and maps in the addressable value v by copies. It leaves
// what Go compares by identity: time zones, interned values, map keys, channels, and the pointers
// in interfaces, such as errors.
func (d deepCopier) unshare(v reflect.Value) {
	if v.IsZero() || v.Type() == reflect.TypeFor[*time.Location]() || v.Type().PkgPath() == "unique" {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Field(i)
			d.unshare(reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()) // settable even if unexported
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

func (d deepCopier) unshareElements(list reflect.Value) {
	for i := range list.Len() {
		d.unshare(list.Index(i))
	}
}

// copyOfValue returns a deep copy of v, which need not be addressable.
func (d deepCopier) copyOfValue(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	d.unshare(copied)
	return copied
}

// copyOf returns the copy of a pointer, a slice or a map that is not nil.
func (d deepCopier) copyOf(v reflect.Value) reflect.Value {
	original := reference{address: v.Pointer(), typ: v.Type()}
	if v.Kind() == reflect.Slice {
		original.length = v.Len()
	}
	if copied, met := d[original]; met {
		return copied
	}
	switch v.Kind() {
	case reflect.Pointer:
		d[original] = copyOfTarget(v)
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
