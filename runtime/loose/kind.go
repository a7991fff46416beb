// Package loose reads loose values, which are the values of Go type `any` that rules are given.
// A loose value may hold what encoding/json or a YAML library produces, or Go's own numbers, times,
// dates and durations.
//
// Most functions take a path, which is the expression as the rule writes it, such as event.amount.
// A value of the wrong kind is an error that names the path.
package loose

import (
	"encoding/json"
	"reflect"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/exact"
)

// A kind is what a loose value holds, as far as rules can tell values apart.
type kind int

const (
	kindOther kind = iota // such as a struct
	kindNil
	kindText
	kindBool
	kindNumber
	kindTime
	kindDuration
	kindList
	kindMap
	kindDate // only ever wanted: a loose date counts as its text
)

// kindWords has the phrase for each kind in error messages.
var kindWords = [...]string{
	kindNil: "nil", kindText: "text", kindBool: "true or false", kindNumber: "a number", kindTime: "a time",
	kindDuration: "a duration", kindList: "a list", kindMap: "a map", kindDate: "a date",
}

func kindOf(x any) kind {
	x = plain(x)
	switch x.(type) {
	case nil:
		return kindNil
	case string:
		return kindText
	case float64, json.Number, exact.Decimal:
		return kindNumber
	case time.Time:
		return kindTime
	case time.Duration:
		return kindDuration
	}
	switch v := reflect.ValueOf(x); {
	case v.CanInt(), v.CanUint(), v.CanFloat():
		return kindNumber
	case v.Kind() == reflect.String:
		return kindText
	case v.Kind() == reflect.Bool:
		return kindBool
	case v.Kind() == reflect.Slice, v.Kind() == reflect.Array:
		return kindList
	case v.Kind() == reflect.Map && hasTextKeys(v):
		return kindMap
	}
	return kindOther
}

// hasTextKeys reports whether all keys of the map m are strings. YAML libraries give such maps the type map[any]any.
func hasTextKeys(m reflect.Value) bool {
	if m.Type().Key().Kind() != reflect.Interface {
		return m.Type().Key().Kind() == reflect.String
	}
	for key := range m.Seq() {
		if key.Elem().Kind() != reflect.String {
			return false
		}
	}
	return true
}

// IsText reports whether x holds text.
func IsText(x any) bool { return kindOf(x) == kindText }

// IsBool reports whether x holds true or false.
func IsBool(x any) bool { return kindOf(x) == kindBool }

// IsNumber reports whether x holds a number.
func IsNumber(x any) bool { return kindOf(x) == kindNumber }

// IsTime reports whether x holds a time.Time. Text that spells a time does not count.
func IsTime(x any) bool { return kindOf(x) == kindTime }

// IsDuration reports whether x holds a time.Duration. Text that spells a duration does not count.
func IsDuration(x any) bool { return kindOf(x) == kindDuration }

// IsList reports whether x holds a slice or an array.
func IsList(x any) bool { return kindOf(x) == kindList }

// IsMap reports whether x holds a map with text for keys.
func IsMap(x any) bool { return kindOf(x) == kindMap }

// describe says what x holds, for an error message.
func describe(x any) string {
	switch k, t := kindOf(x), reflect.TypeOf(plain(x)); {
	case k != kindOther:
		return kindWords[k]
	case t.Kind() == reflect.Map:
		return "a " + t.String() + ", whose keys are not all text"
	default:
		return "a " + t.String()
	}
}

// require returns an error unless x is of the wanted kind.
func require(x any, path string, want kind) error {
	if kindOf(x) == want {
		return nil
	}
	return wrongKind(x, path, kindWords[want])
}

// wrongKind returns the error for an x that is not what the phrase want describes.
func wrongKind(x any, path, want string) error {
	if kindOf(x) == kindNil {
		return rulegen.Missing(path + " is nil")
	}
	return rulegen.Cause(path + " must be " + want + ", but is " + describe(x))
}
