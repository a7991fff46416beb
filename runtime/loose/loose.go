// Package loose reads what an `any` holds for rules: what encoding/json gives, and Go's numbers,
// times, dates and durations. A value of the wrong kind is an error that names path.
package loose

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/calendar"
	"github.com/rulegen/rulegen/runtime/exact"
	"github.com/rulegen/rulegen/runtime/record"
)

// Kind says what x is, in the words of messages.
func Kind(x any) string {
	x = plain(x)
	switch x.(type) {
	case nil:
		return "nil"
	case string:
		return "text"
	case float64, json.Number, exact.Decimal:
		return "a number"
	case time.Time:
		return "a time"
	case time.Duration:
		return "a duration"
	}
	switch v := reflect.ValueOf(x); {
	case v.CanInt(), v.CanUint(), v.CanFloat():
		return "a number"
	case v.Kind() == reflect.String:
		return "text"
	case v.Kind() == reflect.Bool:
		return "true or false"
	case v.Kind() == reflect.Slice:
		return "a list"
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		return "a map"
	}
	return "a " + reflect.TypeOf(x).String()
}

func require(x any, path, kind string) error {
	switch found := Kind(x); found {
	case kind:
		return nil
	case "nil":
		return rulegen.Missing(path + " is nil")
	default:
		return rulegen.Cause(path + " must be " + kind + ", but is " + found)
	}
}

// Text returns x if it is text. Like [Float] and [Map], it is written so that Go inlines it.
func Text(x any, path string) (text string, err error) {
	text, ok := x.(string)
	if !ok {
		text, err = otherText(x, path)
	}
	return
}

func otherText(x any, path string) (string, error) {
	err := require(x, path, "text")
	if err != nil {
		return "", err
	}
	return reflect.ValueOf(plain(x)).String(), nil
}

// Bool returns x if it is true or false.
func Bool(x any, path string) (bool, error) {
	if truth, ok := x.(bool); ok {
		return truth, nil
	}
	err := require(x, path, "true or false")
	return err == nil && reflect.ValueOf(plain(x)).Bool(), err
}

// A Numeric is a number that has been read. Finding the decimal that a float stands for waits until an estimate is not enough.
type Numeric struct {
	float float64 // if not 0, the number
	other exact.Real
}

// Exact returns n. A float stands for the decimal that it prints as.
func (n Numeric) Exact() exact.Real {
	if n.float != 0 {
		return exact.Float(n.float)
	}
	return n.other
}

// Estimate returns the estimate of n.
func (n Numeric) Estimate() exact.Estimate {
	if n.float != 0 {
		return exact.Near(n.float)
	}
	return n.other.Estimate()
}

// Number returns x if it is a number.
func Number(x any, path string) (n Numeric, err error) {
	n.float, _ = x.(float64)
	if n.float == 0 {
		n.other, err = exactNumber(x, path)
	}
	return
}

func exactNumber(x any, path string) (exact.Real, error) {
	x = plain(x)
	switch n := x.(type) {
	case float64:
		return exact.Float(n), nil
	case int:
		return exact.Int(int64(n)).Real(), nil
	case exact.Decimal:
		return n.Real(), nil
	case json.Number:
		parsed, err := exact.Parse(string(n))
		return parsed.Real(), at(path, err)
	}
	switch err, v := require(x, path, "a number"), reflect.ValueOf(x); {
	case err != nil:
		return exact.Real{}, err
	case v.CanInt():
		return exact.Int(v.Int()).Real(), nil
	case v.CanUint():
		return exact.Uint(v.Uint()).Real(), nil
	case v.Kind() == reflect.Float32:
		return exact.Float32(float32(v.Float())), nil
	default:
		return exact.Float(v.Float()), nil
	}
}

// Float returns a float that compares as the number x does with any constant that has at most 15
// digits and is below 1e15.
func Float(x any, path string) (n float64, err error) {
	n, ok := x.(float64)
	if !ok {
		n, err = otherFloat(x, path)
	}
	return
}

func otherFloat(x any, path string) (float64, error) {
	if n, ok := x.(int); ok {
		return float64(n), nil
	}
	number, err := exactNumber(x, path)
	if err != nil {
		return 0, err
	}
	nearest, finite := number.Float64()
	if !finite {
		return number.Compare(exact.Real{}) * math.Inf(1), nil
	}
	if side := number.Compare(exact.Float(nearest)); side < 0 || side > 0 { // it has been rounded onto such a constant
		return math.Nextafter(nearest, side*math.Inf(1)), nil
	}
	return nearest, nil
}

// Whole returns x if it is a whole number.
func Whole(x exact.Real, path string) (int64, error) {
	n, err := x.Floor()
	if err == nil && x.Compare(exact.Int(n).Real()) != 0 {
		return 0, rulegen.Cause(path + " must be a whole number, but is " + x.String())
	}
	return n, at(path, err)
}

// Time returns x if it is a time or its text.
func Time(x any, path string) (time.Time, error) {
	x = plain(x)
	if text, ok := x.(string); ok {
		t, err := rulegen.ParseTime(text)
		return t, at(path, err)
	}
	t, _ := x.(time.Time)
	return t, require(x, path, "a time")
}

// Date returns x if it is a date or its text.
func Date(x any, path string) (calendar.Date, error) {
	if day, ok := x.(calendar.Date); ok {
		return day, nil
	}
	if Kind(x) != "text" {
		return calendar.Date{}, require(x, path, "a date")
	}
	day, err := calendar.Parse(reflect.ValueOf(plain(x)).String())
	return day, at(path, err)
}

// Duration returns x if it is a duration or its text, such as "1h30m".
func Duration(x any, path string) (time.Duration, error) {
	x = plain(x)
	if text, ok := x.(string); ok {
		d, err := time.ParseDuration(text)
		return d, at(path, err)
	}
	d, _ := x.(time.Duration)
	return d, require(x, path, "a duration")
}

// List returns x if it is a list.
func List(x any, path string) ([]any, error) {
	if list, ok := x.([]any); ok {
		return list, nil
	}
	err := require(x, path, "a list")
	if err != nil {
		return nil, err
	}
	var list []any
	for _, element := range reflect.ValueOf(plain(x)).Seq2() {
		list = append(list, element.Interface())
	}
	return list, nil
}

// Map returns x if it is a map with text for keys.
func Map(x any, path string) (entries map[string]any, err error) {
	entries, ok := x.(map[string]any)
	if !ok {
		entries, err = otherMap(x, path)
	}
	return
}

func otherMap(x any, path string) (map[string]any, error) {
	err := require(x, path, "a map")
	if err != nil {
		return nil, err
	}
	v, usual := reflect.ValueOf(plain(x)), reflect.TypeFor[map[string]any]()
	if v.CanConvert(usual) {
		return v.Convert(usual).Interface().(map[string]any), nil
	}
	entries := map[string]any{}
	for key, value := range v.Seq2() {
		entries[key.String()] = value.Interface()
	}
	return entries, nil
}

// As returns x as a value of the type of its last argument, by way of JSON if it has another.
func As[T any](x any, path string, zero T) (T, error) {
	if same, ok := x.(T); ok {
		return same, nil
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

// Compare orders two numbers, texts, times or durations, as [exact.Real.Compare] does.
func Compare(x any, xPath string, y any, yPath string) (float64, error) {
	switch kind := Kind(x); {
	case kind == "a time" || Kind(y) == "a time":
		return compare(Time, x, xPath, y, yPath, func(a, b time.Time) float64 { return float64(a.Compare(b)) })
	case kind == "a duration" || Kind(y) == "a duration":
		return compare(Duration, x, xPath, y, yPath, func(a, b time.Duration) float64 {
			return exact.Int(int64(a)).Real().Compare(exact.Int(int64(b)).Real())
		})
	case kind == "text":
		return compare(Text, x, xPath, y, yPath, func(a, b string) float64 { return float64(strings.Compare(a, b)) })
	}
	return compare(exactNumber, x, xPath, y, yPath, exact.Real.Compare)
}

func compare[T any](read func(any, string) (T, error), x any, xPath string, y any, yPath string, order func(a, b T) float64) (float64, error) {
	a, err := read(x, xPath)
	if err != nil {
		return 0, err
	}
	b, err := read(y, yPath)
	return order(a, b), err
}

// Equal reports whether two values of one kind are equal.
func Equal(x any, xPath string, y any, yPath string) (bool, error) {
	switch kind := Kind(y); kind {
	case "text", "a number", "a time", "a duration", "nil":
		order, err := Compare(y, yPath, x, xPath)
		return order == 0, err
	default:
		err := require(x, xPath, kind)
		return err == nil && record.Equal(plain(x), plain(y)), err
	}
}

func at(path string, cause error) error {
	if cause == nil {
		return nil
	}
	return record.At(path, cause)
}
