package flow

import (
	"reflect"

	"github.com/rulegen/rulegen/runtime/deep"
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
			v.Set(deep.CopyOfTarget(v))
			unshare(v.Elem())
		}
	case recordCodec:
		unshareFields(v)
	case bigFloatCodec:
		deep.Unshare(v)
	case marshalerCodec:
		// Writing the value and reading it back lets the type keep its own invariants, such as a
		// pointer to the one value of a currency. That copy is used only if nothing was lost in it.
		data, err := c.encode(nil, v)
		if copied := readBack(jsonValue(data), v); err == nil && copied.IsValid() {
			v.Set(copied)
		} else {
			deep.Unshare(v)
		}
	}
}

func unshareFields(v reflect.Value) {
	for i := range v.NumField() {
		unshare(v.Field(i))
	}
}
