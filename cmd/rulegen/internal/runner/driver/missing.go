package driver

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"unsafe"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

// Compiled rules call Value, Field, List and Whole before they read a fact. Each returns its first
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
	entries map[entry]reflect.Value          // what the values of its maps were read into
}

type entry struct {
	of  unsafe.Pointer
	key any
}

func newGaps(read map[string]bool) gaps {
	return gaps{read, map[any]string{}, map[any]bool{}, map[reflect.Type][]reflect.Value{}, map[entry]reflect.Value{}}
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

// Entry makes found, a copy of a map's value, lack what that lacks.
func Entry[M ~map[K]V, K comparable, V any](entries M, key K, found *V) *V {
	facts.Lock()
	defer facts.Unlock()
	copied := reflect.ValueOf(found).Elem()
	original, given := facts.entries[entry{reflect.ValueOf(entries).UnsafePointer(), key}]
	if given && len(facts.missing) > 0 && isCopy(copied, original) { // Go code may have replaced it
		facts.carry(original, copied)
	}
	return found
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
	return unlessMissing(owner, facts.gapInField(whole, declared.Index), optional)
}

func (g *gaps) gapInField(whole reflect.Value, index []int) string {
	in := func(owner reflect.Value) reflect.Value { return show.Exposed(owner.FieldByIndex(index)) }
	if g.structs[whole.Addr().Interface()] {
		return g.gapAt(in(whole), in(whole))
	}
	// A struct that has been in a result or a new list or record can be known only by what it holds.
	for _, original := range g.lacking[whole.Type()] {
		if isCopy(whole, original) {
			if path := g.gapAt(in(whole), in(original)); path != "" {
				return path
			}
		}
	}
	return ""
}

// Whole checks all that a record or list holds, before it is compared.
func Whole[T any](place *T) (*T, error) {
	facts.RLock()
	defer facts.RUnlock()
	if len(facts.missing) == 0 {
		return place, nil
	}
	return unlessMissing(place, facts.gapWithin(reflect.ValueOf(place).Elem(), map[any]bool{}), false)
}

// gapWithin returns the path of a missing value in v, which has an address.
func (g *gaps) gapWithin(v reflect.Value, seen map[any]bool) (path string) {
	place := v.Addr().Interface()
	if v.Kind() == reflect.Map {
		place = v.UnsafePointer()
	}
	if seen[place] {
		return ""
	}
	seen[place] = true
	switch kind := v.Kind(); {
	case isSingle(v.Type()):
		return g.gapAt(v, v)
	case kind == reflect.Pointer && !v.IsNil():
		return g.gapWithin(v.Elem(), seen)
	case kind == reflect.Struct && !comparesItself(v):
		for i := 0; i < v.NumField() && path == ""; i++ {
			path = cmp.Or(g.gapInField(v, []int{i}), g.gapWithin(show.Exposed(v.Field(i)), seen))
		}
	case kind == reflect.Slice, kind == reflect.Array:
		for i := 0; i < v.Len() && path == ""; i++ {
			path = g.gapWithin(v.Index(i), seen)
		}
	case kind == reflect.Map:
		for key := range v.Seq() {
			if original, given := g.entries[entry{v.UnsafePointer(), key.Interface()}]; given {
				if inner := g.gapWithin(original, seen); inner != "" && (path == "" || inner < path) { // the same in any order
					path = inner
				}
			}
		}
	}
	return path
}

// comparesItself reports whether it is Go code that decides which parts of v count.
func comparesItself(v reflect.Value) bool {
	self := v.Addr()
	return self.MethodByName("Equal").IsValid() || self.MethodByName("Cmp").IsValid() || self.MethodByName("Compare").IsValid()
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
