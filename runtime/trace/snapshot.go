package trace

import (
	"reflect"
	"sync"
	"time"

	"github.com/rulegen/rulegen/runtime/show"
)

// formatted is the text of a value that had to be formatted when it was reported.
type formatted string

// snapshot returns value in a form that later changes to the facts cannot affect.
// Formatting is slow, so it is put off for values that cannot change.
func (r *Recorder) snapshot(value any) any {
	switch value.(type) {
	case nil, bool, int, int64, float64, string:
		return value
	}
	t := reflect.TypeOf(value)
	if isImmutable(t) {
		return value
	}
	// A pointer is shown as what it points to. Gaps knows values by address, and would not know a copy.
	if t.Kind() == reflect.Pointer && r.Gaps == nil && isImmutable(t.Elem()) && !show.IsService(t) {
		if pointer := reflect.ValueOf(value); !pointer.IsNil() {
			return pointer.Elem().Interface()
		}
		return nil
	}
	return formatted(r.Names.BriefWithGaps(value, r.Gaps))
}

// format returns the text of a value from [Recorder.snapshot].
func (r *Recorder) format(value any) string {
	if text, ok := value.(formatted); ok {
		return string(text)
	}
	return r.Names.Brief(value)
}

// immutable caches the result of [isImmutable] for each struct type.
var immutable sync.Map

// isImmutable reports whether a copy of a value of type t shares no memory that Go code could
// change. Times and decimals do hold pointers, but never write through them.
func isImmutable(t reflect.Type) bool {
	if kind := t.Kind(); kind != reflect.Struct {
		return kind <= reflect.Complex128 || kind == reflect.String
	}
	if known, ok := immutable.Load(t); ok {
		return known.(bool)
	}
	result := t == reflect.TypeFor[time.Time]() || show.UnderlyingPredeclared(t) != "" || hasImmutableFields(t)
	immutable.Store(t, result)
	return result
}

func hasImmutableFields(t reflect.Type) bool {
	for i := range t.NumField() {
		if !isImmutable(t.Field(i).Type) {
			return false
		}
	}
	return true
}
