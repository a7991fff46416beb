package record

import (
	"math/big"
	"net/netip"
	"reflect"

	"github.com/rulegen/rulegen/runtime/show"
)

// Equal is the == of rules for lists, maps and structs. It compares them part by part, and gives
// each part the meaning that == has at the top level:
//
//   - Times are equal if they are the same instant, and numbers if they have the same value.
//   - An IPv4 address equals its IPv6 form.
//   - Pointers are compared by what they point to. A nil list or map equals an empty one.
//   - A type with an Equal method is compared by that method.
//   - A Cmp or Compare method may only be a sort order, so it is used only for a struct with
//     private fields, which rules cannot see.
func Equal[T any](x, y T) bool { return equal(&comparison{}, x, y) }

// EqualIn is [Equal] for rules in the package that declares the type Own. They can see the private
// fields of that package's structs.
func EqualIn[Own, T any](x, y T) bool {
	return equal(&comparison{ownPackage: reflect.TypeFor[Own]().PkgPath()}, x, y)
}

// EqualFunc is [Equal], except that it calls loose to compare each pair of parts of type any.
// own is nil, or a pointer to a value of the type that [EqualIn] calls Own.
func EqualFunc(x, y, own any, loose func(x, y any) bool) bool {
	c := &comparison{loose: loose}
	if own != nil {
		c.ownPackage = reflect.TypeOf(own).Elem().PkgPath()
	}
	return equal(c, x, y)
}

func equal[T any](c *comparison, x, y T) bool {
	a, b := reflect.ValueOf(&x).Elem(), reflect.ValueOf(&y).Elem()
	if a.Kind() == reflect.Interface {
		a, b = a.Elem(), b.Elem()
	}
	return c.equal(a, b)
}

// A comparison is the state of one call of [Equal].
type comparison struct {
	ownPackage string              // the import path of the package whose private fields can be seen, or ""
	loose      func(x, y any) bool // compares two values of type any, or is nil
	visited    map[visit]bool
}

// A visit identifies a pair of pointers, slices or maps.
type visit struct {
	typ    reflect.Type
	x, y   uintptr
	length int
}

// seenBefore records that x and y are being compared, and reports whether they were before. Such a
// pair counts as equal, which ends the comparison of data that has a cycle.
func (c *comparison) seenBefore(x, y reflect.Value, length int) bool {
	if c.visited == nil {
		c.visited = map[visit]bool{}
	}
	at := visit{x.Type(), x.Pointer(), y.Pointer(), length}
	seen := c.visited[at]
	c.visited[at] = true
	return seen
}

func (c *comparison) equal(x, y reflect.Value) bool {
	if x.Kind() == reflect.Interface {
		if c.loose != nil {
			return c.loose(x.Interface(), y.Interface())
		}
		x, y = x.Elem(), y.Elem()
	}
	if !x.IsValid() || !y.IsValid() {
		return x.IsValid() == y.IsValid()
	}
	if x.Type() != y.Type() {
		return false
	}
	if same, decided := c.byMethod(x, y); decided {
		return same
	}
	switch kind := x.Kind(); {
	case isJSONNumber(x.Type()):
		return equalNumberTexts(x.String(), y.String())
	case kind == reflect.Pointer:
		return c.seenBefore(x, y, 0) || c.equal(x.Elem(), y.Elem())
	case kind == reflect.Slice, kind == reflect.Array:
		return x.Len() == y.Len() && (kind == reflect.Slice && c.seenBefore(x, y, x.Len()) || c.elements(x, y))
	case kind == reflect.Map:
		return x.Len() == y.Len() && (c.seenBefore(x, y, 0) || c.entries(x, y))
	case kind == reflect.Struct:
		return c.fields(show.Addressable(x), show.Addressable(y))
	}
	return x.Comparable() && x.Equal(y)
}

func (c *comparison) elements(x, y reflect.Value) bool {
	for i := range x.Len() {
		if !c.equal(x.Index(i), y.Index(i)) {
			return false
		}
	}
	return true
}

// entries compares two maps of the same length.
func (c *comparison) entries(x, y reflect.Value) bool {
	var unmatched []reflect.Value // the keys of y that Go does not find in x
	for key := range y.Seq() {
		if !x.MapIndex(key).IsValid() {
			unmatched = append(unmatched, key)
		}
	}
	for key, value := range x.Seq2() {
		other := y.MapIndex(key)
		// Keys that differ to Go may still be equal, as one instant in two zones is.
		for i := 0; i < len(unmatched) && !other.IsValid() && key.Kind() != reflect.Pointer; i++ {
			if keys := (comparison{ownPackage: c.ownPackage}); keys.equal(key, unmatched[i]) {
				other = y.MapIndex(unmatched[i])
				unmatched[i], unmatched = unmatched[0], unmatched[1:]
			}
		}
		if !other.IsValid() || !c.equal(value, other) {
			return false
		}
	}
	return true
}

// fields compares two addressable structs of one type.
func (c *comparison) fields(x, y reflect.Value) bool {
	if IsNull(x.Type()) && !x.Field(1).Bool() {
		return !y.Field(1).Bool()
	}
	for i := range x.NumField() {
		if x.Type().Field(i).Name != "_" && !c.equal(show.Exposed(x.Field(i)), show.Exposed(y.Field(i))) {
			return false
		}
	}
	return true
}

// byMethod compares x and y, which have one type, by a method of that type. decided is false if no method counts.
func (c *comparison) byMethod(x, y reflect.Value) (same, decided bool) {
	t := x.Type()
	isComposite := t.Kind() == reflect.Struct || t.Kind() == reflect.Slice || t.Kind() == reflect.Array || t.Kind() == reflect.Map
	if !isComposite || t.Name() == "" || reflect.PointerTo(t).NumMethod() == 0 {
		return false, false
	}
	self, other := show.Addressable(x).Addr(), show.Addressable(y).Addr()
	if address, ok := self.Interface().(*netip.Addr); ok {
		return plainAddress(*address) == plainAddress(*other.Interface().(*netip.Addr)), true
	}
	// The names must be constants, or the linker would keep every method of the program.
	if result := callWith(self.MethodByName("Equal"), other); result.Kind() == reflect.Bool {
		return result.Bool(), true
	}
	if c.hasHiddenFields(t) {
		for _, method := range []reflect.Value{self.MethodByName("Cmp"), self.MethodByName("Compare")} {
			if result := callWith(method, other); result.IsValid() && result.CanInt() {
				return result.Int() == 0, true
			}
		}
	}
	return false, false
}

// callWith calls method with pointer, or with what pointer points to. It returns the zero Value if
// the method does not exist, takes neither, or does not have exactly one result.
func callWith(method, pointer reflect.Value) reflect.Value {
	if method.IsValid() && method.Type().NumIn() == 1 && method.Type().NumOut() == 1 {
		for _, argument := range []reflect.Value{pointer, pointer.Elem()} {
			if method.Type().In(0) == argument.Type() {
				return method.Call([]reflect.Value{argument})[0]
			}
		}
	}
	return reflect.Value{}
}

func (c *comparison) hasHiddenFields(t reflect.Type) bool {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if field := t.Field(i); !field.IsExported() && field.Name != "_" && field.PkgPath != c.ownPackage {
			return true
		}
	}
	return false
}

// plainAddress returns address without what rules ignore: the IPv6 form of an IPv4 address, and the zone.
func plainAddress(address netip.Addr) netip.Addr { return address.Unmap().WithZone("") }

func isJSONNumber(t reflect.Type) bool { return t.Name() == "Number" && t.PkgPath() == "encoding/json" }

// equalNumberTexts compares two json.Numbers by value, or as text if one is not a valid number.
func equalNumberTexts(x, y string) bool {
	a, aValid := new(big.Rat).SetString(x)
	b, bValid := new(big.Rat).SetString(y)
	return x == y || aValid && bValid && a.Cmp(b) == 0
}
