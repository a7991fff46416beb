package record

import (
	"encoding"
	"math/big"
	"reflect"
	"strconv"
)

// Equal compares records and lists part by part, as == does in rules: times by their instants,
// numbers by their values and pointers by what they point to. A nil list equals an empty one.
func Equal[T any](x, y T) bool {
	return comparison{}.equal(reflect.ValueOf(&x).Elem(), reflect.ValueOf(&y).Elem())
}

// A comparison has the pairs of places that it has come to, so that a cycle ends.
type comparison map[visit]bool

type visit struct {
	typ    reflect.Type
	x, y   uintptr
	length int
}

func (c comparison) again(x, y reflect.Value, length int) bool {
	at := visit{x.Type(), x.Pointer(), y.Pointer(), length}
	seen := c[at]
	c[at] = true
	return seen
}

func (c comparison) equal(x, y reflect.Value) bool {
	if x.Kind() == reflect.Interface {
		x = x.Elem()
	}
	if y.Kind() == reflect.Interface {
		y = y.Elem()
	}
	if !x.IsValid() || !y.IsValid() {
		return x.IsValid() == y.IsValid()
	}
	if x.Type() != y.Type() || isNumberText(x) { // what an `any` holds
		a, b := number(x), number(y)
		if a != nil && b != nil {
			return a.Cmp(b) == 0
		}
	}
	switch kind := x.Kind(); {
	case kind != y.Kind():
		return false
	case kind == reflect.String:
		return x.String() == y.String()
	case kind == reflect.Pointer:
		return c.again(x, y, 0) || c.equal(x.Elem(), y.Elem())
	case kind == reflect.Slice, kind == reflect.Array:
		return x.Len() == y.Len() && (kind == reflect.Slice && c.again(x, y, x.Len()) || c.parts(x, y, x.Len(), reflect.Value.Index))
	case kind == reflect.Map:
		return x.Len() == y.Len() && x.Type().Key() == y.Type().Key() && (c.again(x, y, 0) || c.entries(x, y))
	case kind == reflect.Struct:
		return x.Type() == y.Type() && c.structs(addressable(x), addressable(y))
	}
	return x.Comparable() && x.Equal(y)
}

func (c comparison) parts(x, y reflect.Value, count int, part func(reflect.Value, int) reflect.Value) bool {
	for i := range count {
		if !c.equal(part(x, i), part(y, i)) {
			return false
		}
	}
	return true
}

func (c comparison) entries(x, y reflect.Value) bool {
	for key, value := range x.Seq2() {
		if other := y.MapIndex(key); !other.IsValid() || !c.equal(value, other) {
			return false
		}
	}
	return true
}

func (c comparison) structs(x, y reflect.Value) bool {
	if IsNull(x.Type()) && !x.Field(1).Bool() {
		return !y.Field(1).Bool()
	}
	// The names are constants, so that the linker may still drop all other methods.
	self := x.Addr()
	for i, method := range []reflect.Value{self.MethodByName("Equal"), self.MethodByName("Cmp"), self.MethodByName("Compare")} {
		if !method.IsValid() || method.Type().NumIn() != 1 || method.Type().NumOut() != 1 {
			continue
		}
		other := y
		if method.Type().In(0) == self.Type() {
			other = y.Addr()
		}
		switch result := reflect.Zero(method.Type().Out(0)); {
		case method.Type().In(0) != other.Type():
		case result.CanInt():
			return method.Call([]reflect.Value{other})[0].Int() == 0
		case result.Kind() == reflect.Bool && i == 0:
			return method.Call([]reflect.Value{other})[0].Bool()
		}
	}
	return c.parts(x, y, x.NumField(), func(v reflect.Value, i int) reflect.Value {
		return reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem() // rules see their package's private fields
	})
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func isNumberText(v reflect.Value) bool {
	return v.Type().Name() == "Number" && v.Type().PkgPath() == "encoding/json"
}

// isDecimal knows the decimals of rules and of other packages by their names, so as to import none.
func isDecimal(v reflect.Value) bool {
	if v.Kind() != reflect.Struct || !v.CanInterface() {
		return false
	}
	_, is := v.Interface().(encoding.TextMarshaler)
	return is && v.Type().Name() == "Decimal"
}

// number returns the decimal that v prints as, or nil.
func number(v reflect.Value) *big.Rat {
	var text string
	switch {
	case v.CanInt():
		return big.NewRat(v.Int(), 1)
	case v.CanUint():
		return new(big.Rat).SetUint64(v.Uint())
	case v.CanFloat():
		text = strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case isNumberText(v):
		text = v.String()
	case isDecimal(v):
		written, _ := v.Interface().(encoding.TextMarshaler).MarshalText()
		text = string(written)
	}
	n, _ := new(big.Rat).SetString(text) // which refuses a huge exponent
	return n
}
