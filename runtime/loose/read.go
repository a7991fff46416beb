package loose

import (
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/calendar"
	"github.com/rulegen/rulegen/runtime/record"
)

// Text returns the text that x holds. The uncommon cases are in a function of their own, here and in
// [Float] and [Map], so that the Go compiler inlines the common case.
func Text(x any, path string) (text string, err error) {
	text, ok := x.(string)
	if !ok {
		text, err = otherText(x, path)
	}
	return
}

func otherText(x any, path string) (string, error) {
	err := require(x, path, kindText)
	if err != nil {
		return "", err
	}
	return reflect.ValueOf(plain(x)).String(), nil
}

// Bool returns the true or false that x holds.
func Bool(x any, path string) (bool, error) {
	if truth, ok := x.(bool); ok {
		return truth, nil
	}
	err := require(x, path, kindBool)
	return err == nil && reflect.ValueOf(plain(x)).Bool(), err
}

// Time returns the time that x holds, or that x spells as text.
func Time(x any, path string) (time.Time, error) {
	if text, ok := textOf(x); ok {
		t, err := record.ParseTime(text)
		return t, at(path, err)
	}
	t, _ := plain(x).(time.Time)
	return t, require(x, path, kindTime)
}

// Date returns the date that x holds, or that x spells as text.
func Date(x any, path string) (calendar.Date, error) {
	if day, ok := x.(calendar.Date); ok {
		return day, nil
	}
	text, ok := textOf(x)
	if !ok {
		return calendar.Date{}, require(x, path, kindDate)
	}
	day, err := calendar.Parse(text)
	return day, at(path, err)
}

// Duration returns the duration that x holds, or that x spells as text, such as "1h30m".
func Duration(x any, path string) (time.Duration, error) {
	if text, ok := textOf(x); ok {
		d, err := record.ParseDuration(text)
		return d, at(path, err)
	}
	d, _ := plain(x).(time.Duration)
	return d, require(x, path, kindDuration)
}

// textOf returns the text that x holds, and whether x holds text.
func textOf(x any) (text string, ok bool) {
	if kindOf(x) != kindText {
		return "", false
	}
	return reflect.ValueOf(plain(x)).String(), true
}

// List returns the elements of the list that x holds.
func List(x any, path string) ([]any, error) {
	if list, ok := x.([]any); ok {
		return list, nil
	}
	err := require(x, path, kindList)
	if err != nil {
		return nil, err
	}
	var list []any
	for _, element := range reflect.ValueOf(plain(x)).Seq2() {
		list = append(list, element.Interface())
	}
	return list, nil
}

// Map returns the entries of the map that x holds, which must have text for keys.
func Map(x any, path string) (entries map[string]any, err error) {
	entries, ok := x.(map[string]any)
	if !ok {
		entries, err = otherMap(x, path)
	}
	return
}

func otherMap(x any, path string) (map[string]any, error) {
	err := require(x, path, kindMap)
	if err != nil {
		return nil, err
	}
	v, usual := reflect.ValueOf(plain(x)), reflect.TypeFor[map[string]any]()
	if v.CanConvert(usual) {
		return v.Convert(usual).Interface().(map[string]any), nil
	}
	entries := map[string]any{}
	for key, value := range v.Seq2() {
		if key.Kind() == reflect.Interface {
			key = key.Elem()
		}
		entries[key.String()] = value.Interface()
	}
	return entries, nil
}

// As converts x to the struct, list or map type T, by writing x as JSON and decoding that.
// zero is T's zero value, which lets Go infer T.
func As[T any](x any, path string, zero T) (T, error) {
	if same, ok := x.(T); ok {
		return same, nil
	}
	x, err := forJSON(x, 0)
	if err != nil {
		return zero, at(path, err)
	}
	data, err := json.Marshal(x)
	if err != nil {
		return zero, at(path, err)
	}
	var value T
	if problem := (record.Decoder{}).Decode(data, reflect.ValueOf(&value).Elem(), path); problem != nil {
		return zero, problem
	}
	return value, nil
}

// maxDepth limits how deeply lists and maps may be nested, which also ends the walk through one that holds itself.
const maxDepth = 10_000

const errTooDeep = rulegen.Cause("the value holds itself, or is nested over 10,000 deep")

// forJSON returns a copy of x that json.Marshal writes as rules read x. A map[any]any gets text for keys,
// and a sql.Null… becomes its value. A float that may be a rounded integer is written with an exponent,
// which the decoder refuses where an integer is needed. depth is the number of lists and maps around x.
func forJSON(x any, depth int) (_ any, err error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	_, writesJSON := x.(json.Marshaler)
	_, writesText := x.(encoding.TextMarshaler)
	_, isBytes := x.([]byte)
	switch k := kindOf(x); {
	case k == kindNumber && mayBeRounded(x):
		return json.Number(strconv.FormatFloat(reflect.ValueOf(plain(x)).Float(), 'e', -1, 64)), nil
	case k == kindTime:
		t, _ := Time(x, "")
		if _, offset := t.Zone(); offset%60 != 0 { // json.Marshal would drop these seconds, and so move the instant
			return t.UTC(), nil
		}
		return t, nil
	case k == kindOther, writesJSON, writesText, isBytes:
		return x, nil
	case k == kindList:
		list, _ := List(x, "")
		copied := make([]any, len(list))
		for i := 0; i < len(list) && err == nil; i++ {
			copied[i], err = forJSON(list[i], depth+1)
		}
		return copied, err
	case k == kindMap:
		entries, _ := Map(x, "")
		copied := make(map[string]any, len(entries))
		for key, value := range entries {
			if copied[key], err = forJSON(value, depth+1); err != nil {
				break
			}
		}
		return copied, err
	}
	return plain(x), nil
}

// mayBeRounded reports whether x holds a finite float so large that several integers round to it.
func mayBeRounded(x any) bool {
	switch n := x.(type) { // the usual values need no reflection
	case int, json.Number, string:
		return false
	case float64:
		if math.Abs(n) < record.MaxExactFloat {
			return false
		}
	}
	v := reflect.ValueOf(plain(x))
	return v.CanFloat() && math.Abs(v.Float()) >= record.MaxExactFloat && !math.IsInf(v.Float(), 0)
}

// at puts path in front of cause. It returns nil if cause is nil.
func at(path string, cause error) error {
	if cause == nil {
		return nil
	}
	return record.At(path, cause)
}
