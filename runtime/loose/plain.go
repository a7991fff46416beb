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
	"github.com/rulegen/rulegen/runtime/show"
)

// plain unwraps x to the value that rules see. A pointer or a sql.Null… becomes its content or nil.
// A number of math/big or of a decimal library becomes an exact.Decimal or a json.Number. A struct
// or array that can marshal itself as text, such as a date or an IP address, becomes that text.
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
	}: // shopspring/decimal; it goes through text because exact.Parse refuses a huge exponent
		return json.Number(n.Coefficient().String() + "e" + strconv.Itoa(int(n.Exponent())))
	case interface {
		Coef() uint64
		Scale() int
		IsNeg() bool
	}:
		return exact.FromShort(n)
	}
	switch kind := v.Kind(); {
	// a pointer to a pointer or interface could form a cycle
	case kind == reflect.Pointer && v.Elem().Kind() != reflect.Pointer && v.Elem().Kind() != reflect.Interface:
		return plain(v.Elem().Interface())
	case kind == reflect.Struct && record.IsNull(v.Type()):
		if !v.Field(1).Bool() {
			return nil
		}
		return plain(v.Field(0).Interface())
	case kind == reflect.Struct, kind == reflect.Array:
		if written, ok := x.(encoding.TextMarshaler); ok {
			text, err := written.MarshalText()
			var number exact.Decimal
			if err == nil && show.Predeclared(v.Type()) == "decimal" && number.UnmarshalText(text) == nil { // another module's
				return number
			} else if err == nil {
				return string(text)
			}
		}
	}
	return x
}
