package record

import (
	"reflect"
	"strconv"
	"strings"
	"time"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/show"
)

// ParseTime reads a time in a fact. It takes RFC 3339, and also the variants that databases and scripts
// write: a space in place of the T, and an offset such as +01 or +0100. A time with no offset is an error.
func ParseTime(text string) (time.Time, error) {
	standard := strings.Replace(text, " ", "T", 1)
	if sign := strings.LastIndexAny(standard, "+-"); sign > len(time.DateOnly) {
		switch offset := standard[sign+1:]; len(offset) {
		case len("07"):
			standard += ":00"
		case len("0700"):
			standard = standard[:sign+1] + offset[:2] + ":" + offset[2:]
		}
	}
	t, err := rulegen.ParseTime(standard)
	if err != nil {
		return rulegen.ParseTime(text) // for an error that quotes the text as it was written
	}
	return t, nil
}

// ParseDuration reads a duration in a fact. It takes Go's units, after a whole number of days as in "1d12h".
func ParseDuration(text string) (time.Duration, error) {
	inHours := text
	if count, rest, hasDays := strings.Cut(text, "d"); hasDays {
		digits := strings.TrimPrefix(count, "-")
		if days, err := strconv.ParseUint(digits, 10, 32); err == nil {
			inHours = strings.TrimSuffix(count, digits) + strconv.FormatUint(24*days, 10) + "h" + rest
		}
	}
	d, err := time.ParseDuration(inHours)
	if err != nil {
		return 0, rulegen.Cause(JSON(strconv.Quote(text)).Describe() + " is not a duration such as 1h30m")
	}
	return d, nil
}

// holdsTime reports whether t is time.Time or a struct type convertible to it, or leads to one
// through pointers, elements, map values or fields. seen holds the types already visited.
func holdsTime(t reflect.Type, seen map[reflect.Type]bool) bool {
	if t == reflect.TypeFor[time.Time]() || t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[time.Time]()) {
		return true
	}
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return holdsTime(t.Elem(), seen)
	case reflect.Struct:
		for i := range t.NumField() {
			if holdsTime(t.Field(i).Type, seen) {
				return true
			}
		}
	}
	return false
}

// maxPinDepth bounds the search of [pinOffsets], in case a type's own UnmarshalJSON has built a cycle.
const maxPinDepth = 12

// pinOffsets moves each time inside v that is in the host's zone to a fixed zone with the same offset.
//
// A type that decodes itself usually calls time.Parse, which picks the host's zone when the offsets agree.
// Adding 48 hours to such a time could cross a change of daylight saving time on one host and not on another.
func pinOffsets(v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case depth == 0:
	case kind == reflect.Struct && v.CanConvert(reflect.TypeFor[time.Time]()):
		if t := v.Convert(reflect.TypeFor[time.Time]()).Interface().(time.Time); t.Location() == time.Local {
			_, offset := t.Zone()
			v.Set(reflect.ValueOf(t.In(time.FixedZone("", offset))).Convert(v.Type()))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			pinOffsets(show.Exposed(v.Field(i)), depth-1)
		}
	case kind == reflect.Pointer && !v.IsNil():
		pinOffsets(v.Elem(), depth-1)
	case kind == reflect.Slice, kind == reflect.Array:
		for i := range v.Len() {
			pinOffsets(v.Index(i), depth-1)
		}
	case kind == reflect.Map && holdsTime(v.Type(), map[reflect.Type]bool{}):
		for _, key := range v.MapKeys() {
			value := show.Addressable(v.MapIndex(key))
			pinOffsets(value, depth-1)
			v.SetMapIndex(key, value)
		}
	}
}
