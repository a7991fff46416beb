package missing

import (
	"reflect"

	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

// Copy copies the struct or array *original, and marks in the copy each scalar that is missing in the original.
func Copy[T any](f *Facts, original *T) *T {
	copied := *original
	f.copyMarks(reflect.ValueOf(original).Elem(), reflect.ValueOf(&copied).Elem())
	return &copied
}

// Part is called after *original was copied into field or element number index of the struct or
// array *whole. It marks as missing in that copy whatever f has as missing in *original, and
// returns whole.
func Part[Whole, T any](f *Facts, whole *Whole, index int, original *T) *Whole {
	f.copyMarks(reflect.ValueOf(original).Elem(), partOf(reflect.ValueOf(whole).Elem(), index))
	return whole
}

// Entry is called after m[key] was copied into *found. It marks as missing in *found whatever f has
// as missing in that entry of m, and returns found.
func Entry[Map ~map[K]V, K comparable, V any](f *Facts, m Map, key K, found *V) *V {
	copied := reflect.ValueOf(found).Elem()
	if original, ok := f.entries[entry{reflect.ValueOf(m).UnsafePointer(), key}]; ok {
		f.copyMarks(original, copied)
	}
	return found
}

// ElementPointers returns a pointer to each element of list. An operation that moves elements, such as
// joining two lists, runs on these pointers, and [Elements] then turns its result back into values.
func ElementPointers[List ~[]T, T any](_ *Facts, list List) []*T {
	pointers := make([]*T, len(list))
	for i := range list {
		pointers[i] = &list[i]
	}
	return pointers
}

// Elements returns a list with a [Copy] of what each pointer points to. It is nil if pointers is nil.
func Elements[T any](f *Facts, pointers []*T) []T {
	if pointers == nil {
		return nil
	}
	list := make([]T, len(pointers))
	for i, pointer := range pointers {
		list[i] = *pointer
		f.copyMarks(reflect.ValueOf(pointer).Elem(), reflect.ValueOf(&list[i]).Elem())
	}
	return list
}

// EntryPointers is [ElementPointers] for the values of a map. The pointers are to copies.
func EntryPointers[Map ~map[K]V, K comparable, V any](f *Facts, m Map) map[K]*V {
	pointers := make(map[K]*V, len(m))
	for key, value := range m {
		pointers[key] = Entry(f, m, key, &value)
	}
	return pointers
}

// Entries is [Elements] for the values of a map.
func Entries[K comparable, V any](f *Facts, pointers map[K]*V) map[K]V {
	m := make(map[K]V, len(pointers))
	for key, pointer := range pointers {
		m[key] = *pointer
		f.SetEntry(reflect.ValueOf(m), reflect.ValueOf(&key).Elem(), reflect.ValueOf(pointer).Elem())
	}
	return m
}

// Groups is [Elements] for each list in a map. The last argument only gives the type of those lists.
func Groups[K comparable, List ~[]V, V any](f *Facts, pointers map[K][]*V, _ List) map[K]List {
	groups := make(map[K]List, len(pointers))
	for key, group := range pointers {
		groups[key] = Elements(f, group)
	}
	return groups
}

// copyMarks marks each scalar in to whose counterpart in from is missing. It does not follow pointers,
// slices or maps: a copy shares what these refer to, and so shares the marks there.
func (f *Facts) copyMarks(from, to reflect.Value) {
	if !f.Any() {
		return
	}
	if path := f.Path(from); path != "" {
		f.setPath(to, path)
	}
	switch {
	case record.IsScalar(from.Type()):
	case from.Kind() == reflect.Struct:
		for i := range from.NumField() {
			f.copyMarks(partOf(from, i), partOf(to, i))
		}
	case from.Kind() == reflect.Array:
		for i := range from.Len() {
			f.copyMarks(partOf(from, i), partOf(to, i))
		}
	}
}

// partOf returns a field of an addressable struct, or an element of an array.
func partOf(whole reflect.Value, index int) reflect.Value {
	if whole.Kind() == reflect.Struct {
		return show.Exposed(whole.Field(index))
	}
	return whole.Index(index)
}
