package driver

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"sync"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

// Compiled rules call Value, Field and List before they read a fact. Each returns its first
// argument, or an error if the input left the fact out. If optional, that is a nil pointer and no error.

// facts is global because compiled rules have no parameter to carry it.
var facts struct {
	sync.RWMutex // the user's Go may call rules from goroutines of its own
	gaps
}

// gaps says what one input value lacks. It knows places by their typed addresses.
type gaps struct {
	read    map[string]bool                  // the names of the fields that rules read
	missing map[any]string                   // the paths of the values that are missing
	structs map[any]bool                     // all those of the input
	lacking map[reflect.Type][]reflect.Value // those of them that may hold a missing value
}

func newGaps(read map[string]bool) gaps {
	return gaps{read, map[any]string{}, map[any]bool{}, map[reflect.Type][]reflect.Value{}}
}

// Value checks the value at a place.
func Value[T any](place *T, optional bool) (*T, error) {
	facts.RLock()
	defer facts.RUnlock()
	v := reflect.ValueOf(place).Elem()
	return unlessMissing(place, facts.gapAt(v, v), optional)
}

// Copy returns a copy of a struct or array that lacks what that lacks.
func Copy[T any](original *T) *T {
	facts.Lock()
	defer facts.Unlock()
	copied := *original
	if len(facts.missing) > 0 {
		facts.carry(reflect.ValueOf(original).Elem(), reflect.ValueOf(&copied).Elem())
	}
	return &copied
}

func (g *gaps) carry(from, to reflect.Value) {
	source, target := from.Addr().Interface(), to.Addr().Interface()
	switch {
	case g.missing[source] != "":
		g.missing[target] = g.missing[source]
	case isSingle(from.Type()):
	case from.Kind() == reflect.Struct:
		g.structs[target] = g.structs[source]
		for i := range from.NumField() {
			g.carry(show.Exposed(from.Field(i)), show.Exposed(to.Field(i)))
		}
	case from.Kind() == reflect.Array:
		for i := range from.Len() {
			g.carry(from.Index(i), to.Index(i))
		}
	}
}

// Field checks the named field of a struct.
func Field[S any](owner *S, optional bool, name string) (*S, error) {
	facts.RLock()
	defer facts.RUnlock()
	if len(facts.missing) == 0 {
		return owner, nil
	}
	whole := reflect.ValueOf(owner).Elem()
	declared, _ := whole.Type().FieldByName(name)
	in := func(owner reflect.Value) reflect.Value { return show.Exposed(owner.FieldByIndex(declared.Index)) }
	if facts.structs[owner] {
		return unlessMissing(owner, facts.gapAt(in(whole), in(whole)), optional)
	}
	// A struct that has been in a map, a result or a new list or record can be known only by what it holds.
	for _, original := range facts.lacking[whole.Type()] {
		if isCopy(whole, original) {
			if path := facts.gapAt(in(whole), in(original)); path != "" {
				return unlessMissing(owner, path, optional)
			}
		}
	}
	return owner, nil
}

// List checks each element of a list.
func List[L ~[]E, E any](list L) (L, error) {
	for i := range list {
		if _, err := Value(&list[i], false); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// gapAt returns the path of v, which was read into original, if it is missing and no Go code has set it since.
func (g *gaps) gapAt(v, original reflect.Value) string {
	if v.Kind() != reflect.Array && !v.IsZero() {
		return ""
	}
	return g.missing[original.Addr().Interface()]
}

func unlessMissing[T any](pointer *T, path string, optional bool) (*T, error) {
	switch {
	case path == "":
		return pointer, nil
	case optional:
		return nil, nil
	}
	return nil, rulegen.Missing(path + " is missing: the input has no value for it")
}

// isCopy reports whether a and b hold the same values and the same pointers.
func isCopy(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Struct:
		for i := range a.NumField() {
			if !isCopy(a.Field(i), b.Field(i)) {
				return false
			}
		}
		return true
	case reflect.Array:
		for i := range a.Len() {
			if !isCopy(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return true
	case reflect.Interface:
		return a.IsNil() == b.IsNil()
	case reflect.Slice, reflect.Map, reflect.Func:
		return a.UnsafePointer() == b.UnsafePointer()
	}
	return a.Equal(b)
}

// isSingle reports whether a value of type t is given, or missing, as a whole.
func isSingle(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isSingle(t.Elem())
	case reflect.Struct:
		return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	}
	return t.Kind() <= reflect.Float64 || t.Kind() == reflect.String
}

// noteMissing notes that the input has nothing for v, and so nothing for what v holds.
func (g *gaps) noteMissing(v reflect.Value, path string) {
	_, readsItself := v.Addr().Interface().(json.Unmarshaler)
	switch {
	case isSingle(v.Type()):
		g.missing[v.Addr().Interface()] = path
	case record.IsNull(v.Type()):
	case v.Kind() == reflect.Struct && (!readsItself || record.Is(v.Type())):
		g.noteStruct(v, path, nil, len(g.missing))
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			g.noteMissing(v.Index(i), path+"["+strconv.Itoa(i)+"]")
		}
	}
}

// noteStruct notes a struct of the input, and its fields whose addresses are not among given.
// before is how many values were missing before it was read.
func (g *gaps) noteStruct(v reflect.Value, path string, given map[any]bool, before int) {
	for i := range v.NumField() {
		declared, place := v.Type().Field(i), show.Exposed(v.Field(i))
		_, options := jsonTag(declared)
		inner := reflect.Indirect(place)
		switch {
		case given[place.Addr().Interface()], slices.Contains(options, "omitempty"), slices.Contains(options, "omitzero"):
		case declared.Anonymous && inner.Kind() == reflect.Struct && !isSingle(inner.Type()):
			g.noteStruct(inner, path, given, before)
		default:
			g.noteMissing(place, path+"."+show.FieldName(declared))
		}
		if !g.read[declared.Name] {
			delete(g.missing, place.Addr().Interface())
		}
	}
	g.structs[v.Addr().Interface()] = true
	if len(g.missing) > before {
		g.lacking[v.Type()] = append(g.lacking[v.Type()], v)
	}
}
