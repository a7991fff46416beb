package loose

import (
	"encoding"
	"encoding/json"
	"math/big"
	"reflect"
	"strconv"
	"time"

	"github.com/rulegen/rulegen/runtime/exact"
	"github.com/rulegen/rulegen/runtime/record"
)

// plain gives what x stands for: a pointer or a sql.Null… is its value or nil, another package's
// number is one of ours, and a date, an address or the like is the text that it has in JSON.
func plain(x any) any {
	switch x.(type) {
	case nil, string, float64, bool, int, json.Number, exact.Decimal, time.Time, []any, map[string]any:
		return x
	}
	v := reflect.ValueOf(x)
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return nil
	}
	switch n := x.(type) {
	case *big.Int:
		return exact.FromBigInt(n)
	case big.Int:
		return exact.FromBigInt(&n)
	case *big.Rat:
		return exact.FromBigRat(n)
	case big.Rat:
		return exact.FromBigRat(&n)
	case interface {
		Coefficient() *big.Int
		Exponent() int32
	}: // as text, so that reading it refuses a huge exponent
		return json.Number(n.Coefficient().String() + "e" + strconv.Itoa(int(n.Exponent())))
	case interface {
		Coef() uint64
		Scale() int
		IsNeg() bool
	}:
		return exact.FromShort(n)
	}
	switch kind := v.Kind(); {
	case kind == reflect.Pointer && v.Elem().Kind() != reflect.Pointer && v.Elem().Kind() != reflect.Interface: // those may form a cycle
		return plain(v.Elem().Interface())
	case kind == reflect.Struct && record.IsNull(v.Type()):
		if !v.Field(1).Bool() {
			return nil
		}
		return plain(v.Field(0).Interface())
	case kind == reflect.Struct, kind == reflect.Array:
		if written, ok := x.(encoding.TextMarshaler); ok {
			text, err := written.MarshalText()
			if err == nil {
				return string(text)
			}
		}
	}
	return x
}
