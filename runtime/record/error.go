package record

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// An Error says which part of an input is wrong, and why.
type Error struct {
	Message    string // starts with the path of the part, or includes it
	Offset     int    // where the part starts in the JSON, in bytes
	UnknownKey bool   // the fault is a key that names no field
	Err        error  // the cause, if another function reported it
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the cause, which may be nil.
func (e *Error) Unwrap() error { return e.Err }

// At returns an error that puts the path of a value in front of cause.
func At(path string, cause error) *Error {
	return &Error{Message: path + ": " + cause.Error(), Err: cause}
}

func (r *reader) errorAt(offset int, format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Offset: offset}
}

// A step leads from a struct, list or map to one of its parts. Steps become text only when a path is needed.
type step struct {
	kind  stepKind
	name  string // of a field, or the key of a map entry
	index int    // of an element
}

type stepKind int

const (
	toField stepKind = iota
	toElement
	toEntry
	toKey
)

// path returns the path of the current value, followed by more steps, such as o.Items[1].Price.
func (r *reader) path(more ...step) string {
	path := []byte(r.root)
	for _, s := range slices.Concat(r.steps, more) {
		switch s.kind {
		case toField:
			path = fmt.Appendf(path, ".%s", s.name)
		case toElement:
			path = fmt.Appendf(path, "[%d]", s.index)
		case toEntry:
			path = fmt.Appendf(path, "[%q]", s.name)
		case toKey:
			path = fmt.Appendf(nil, "a key of %s", path)
		}
	}
	return string(path)
}

// wanted returns the phrase, such as "true or false", by which an error says what JSON a value of
// type t needs. got is the JSON that was found instead.
func (r *reader) wanted(t reflect.Type, got JSON) string {
	var want string
	switch zero, kind := reflect.Zero(t), t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		want = `a time with its zone, such as "2026-01-31T09:00:00Z"`
	case t.String() == "calendar.Date": // by name, so that a module with no dates needs no copy of that package
		want = `a date such as "2026-01-31"`
	case t == reflect.TypeFor[time.Duration]():
		want = `a duration such as "1h30m"`
	case kind == reflect.String, strategyFor(t) == byUnmarshalText && !zero.CanInt() && !zero.CanUint():
		return "text in double quotes"
	case kind == reflect.Bool:
		want = "true or false"
	case zero.CanInt(), zero.CanUint():
		want = wantedInteger(t, got)
	case zero.CanFloat() && got.Kind() == Number:
		want = "a number closer to zero"
	case zero.CanFloat():
		want = "a number"
	case kind == reflect.Slice, kind == reflect.Array:
		want = "a list"
	case kind == reflect.Struct, kind == reflect.Map:
		want = "an object"
	}
	var names []string
	if r.Names != nil {
		for _, name := range r.Names(t) {
			names = append(names, strconv.Quote(name.Text))
		}
	}
	switch {
	case names == nil && want == "":
		return "null or the name of a Go variable of type " + t.String()
	case names == nil:
		return want
	case want == "":
		return "one of " + ListSome(names)
	}
	return want + ", or one of " + ListSome(names)
}

// wantedInteger describes the JSON that the integer type t takes. It gives the range only if got is outside it.
func wantedInteger(t reflect.Type, got JSON) string {
	f, _ := strconv.ParseFloat(string(got), 64)
	switch {
	case got.Kind() != Number, hasFloatSyntax(integerDigits(got)) && math.Abs(f) < MaxExactFloat:
		return "a whole number"
	case hasFloatSyntax(got) && math.Abs(f) >= MaxExactFloat:
		return "a whole number in plain digits, since a float this large may have been rounded"
	case reflect.Zero(t).CanUint():
		return fmt.Sprintf("a whole number from 0 to %d", uint64(math.MaxUint64)>>(64-t.Bits()))
	}
	most := int64(math.MaxInt64) >> (64 - t.Bits())
	return fmt.Sprintf("a whole number from %d to %d", -most-1, most)
}
