package missing

import (
	"fmt"
	"reflect"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

// Scalar returns pointer, or an error if the scalar that it points to is missing. If optional is set,
// as on the left of `??`, a missing scalar gives a nil pointer and no error.
func Scalar[T any](f *Facts, pointer *T, optional bool) (*T, error) {
	if !f.Any() {
		return pointer, nil
	}
	switch path := f.paths[keyOf(pointer)]; {
	case path == "":
		return pointer, nil
	case optional:
		return nil, nil
	default:
		return nil, Error{path}
	}
}

// Scalars returns list, or an error if any of its elements is missing.
func Scalars[List ~[]T, T any](f *Facts, list List) (List, error) {
	for i := 0; i < len(list) && f.Any(); i++ {
		if path := f.paths[keyOf(&list[i])]; path != "" {
			return nil, Error{path}
		}
	}
	return list, nil
}

// Complete returns pointer, or an error if any scalar that can be reached from it is missing.
func Complete[T any](f *Facts, pointer *T) (*T, error) {
	err := f.Check(reflect.ValueOf(pointer).Elem())
	if err != nil {
		// No rule need name the fact, so say why it counts as read.
		return nil, fmt.Errorf("%w (a value that is compared, given to Go code or returned is read in full; "+
			"tag a field `json:\",omitzero\"` if it may be left out)", err)
	}
	return pointer, nil
}

// Check is [Complete] for an addressable reflect.Value.
func (f *Facts) Check(v reflect.Value) error {
	if !f.Any() {
		return nil
	}
	if f.complete == nil {
		f.complete = map[any]bool{}
	}
	path := f.findMissing(v)
	if path == "" {
		return nil
	}
	f.complete = nil
	return Error{path}
}

// findMissing returns the path of a missing scalar that can be reached from the addressable v, or "".
// It skips what it has searched before, which ends cycles, and keeps a Go call in a loop from
// searching the same facts each time. It skips interfaces too: a value is checked as it enters one.
func (f *Facts) findMissing(v reflect.Value) (path string) {
	if record.IsScalar(v.Type()) {
		return f.Path(v)
	}
	identity := v.Addr().Interface()
	if v.Kind() == reflect.Map {
		identity = v.UnsafePointer()
	}
	if f.complete[identity] {
		return ""
	}
	f.complete[identity] = true
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			return f.findMissing(v.Elem())
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && path == ""; i++ {
			if f.needs(v.Type().Field(i).Name) {
				path = f.findMissing(show.Exposed(v.Field(i)))
			}
		}
		if path == "" {
			return f.Path(v) // an opaque struct has a mark of its own
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && path == ""; i++ {
			path = f.findMissing(v.Index(i))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			// Maps have no order, so take the least path, which is the same on every run.
			if found := f.findMissing(f.Original(v, key, value)); found != "" && (path == "" || found < path) {
				path = found
			}
		}
	}
	return path
}

// Original returns an addressable form of value, which is m[key]. That is the original that
// [Facts.SetEntry] recorded for the entry, whose missing parts [Facts.Path] knows by their
// addresses. If none was recorded, it is value or a copy of it.
func (f *Facts) Original(m, key, value reflect.Value) reflect.Value {
	if original, ok := f.entries[entry{m.UnsafePointer(), key.Interface()}]; ok {
		return original
	}
	return show.Addressable(value)
}

// An Error is the cause of an evaluation that failed because it read a fact that the input left out.
type Error struct{ Path string }

func (e Error) Error() string { return e.Path + " is missing: the input has no value for it" }

// Is reports whether target is rulegen.ErrMissing.
func (Error) Is(target error) bool { return target == rulegen.ErrMissing }
