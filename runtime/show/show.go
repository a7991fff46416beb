// Package show writes Go values as the rules language spells them, for people
// who are testing or trying rules.
package show

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Names maps the values of named types to the Go constants that stand for them.
type Names map[any]string

// briefElements is how much of a list or map Brief shows.
const briefElements = 10

// Full returns all of value on one line.
func (n Names) Full(value any) string { return n.format(value, -1) }

// Brief is Full with long lists and maps cut short.
func (n Names) Brief(value any) string { return n.format(value, briefElements) }

// Gaps tells which parts of a value are missing from the input that the value was read from.
type Gaps interface {
	// Path returns "" unless the addressable scalar v is missing.
	Path(v reflect.Value) string
	// Original returns an addressable form of value, which is m[key], for which Path knows the answers.
	Original(m, key, value reflect.Value) reflect.Value
}

// BriefWithGaps is [Names.Brief], but writes "missing" and not a zero for each scalar that the input left out.
func (n Names) BriefWithGaps(value any, gaps Gaps) string {
	p := printer{names: n, limit: briefElements, open: map[reference]bool{}, gaps: gaps}
	return p.value(reflect.ValueOf(value))
}

func (n Names) format(value any, limit int) string {
	p := printer{names: n, limit: limit, open: map[reference]bool{}}
	return p.value(reflect.ValueOf(value))
}

type printer struct {
	names Names
	limit int
	gaps  Gaps               // may be nil
	open  map[reference]bool // what is being printed, so that a cycle ends
}

type reference struct {
	typ     reflect.Type
	address uintptr
}

// Addressable returns v, or a copy of it, whose fields can be passed to [Exposed].
func Addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// Exposed returns a field that can be read and set even if it is unexported,
// since rules are in their package and see such fields.
func Exposed(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

func (p *printer) value(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Invalid:
		return "nil"
	case reflect.Interface:
		return p.value(v.Elem())
	case reflect.Pointer, reflect.Map, reflect.Slice:
		at := reference{v.Type(), v.Pointer()}
		if p.open[at] {
			return "…"
		}
		p.open[at] = true
		defer delete(p.open, at)
	}
	if v.Kind() == reflect.Pointer {
		return p.value(v.Elem())
	}
	if p.gaps != nil && v.CanAddr() && p.gaps.Path(v) != "" {
		return "missing"
	}
	if v.Comparable() {
		if name, ok := p.names[v.Interface()]; ok {
			return name
		}
	}
	v = Addressable(v)
	switch x := v.Addr().Interface().(type) {
	case *time.Time:
		return x.Format(time.RFC3339Nano)
	case error, fmt.Stringer:
		return fmt.Sprint(x) // which survives a method that panics
	}
	switch v.Kind() {
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Float32, reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits())
	case reflect.Slice, reflect.Array:
		return "[" + p.join(v.Len(), func(i int) string { return p.value(v.Index(i)) }) + "]"
	case reflect.Map:
		var entries []string
		for key, value := range v.Seq2() {
			if p.gaps != nil {
				value = p.gaps.Original(v, key, value)
			}
			entries = append(entries, p.value(key)+": "+p.value(value))
		}
		slices.Sort(entries)
		return "{" + p.join(len(entries), func(i int) string { return entries[i] }) + "}"
	case reflect.Struct:
		return p.record(v)
	}
	return fmt.Sprint(v.Interface())
}

func (p *printer) record(v reflect.Value) string {
	fields := make([]string, v.NumField())
	for i := range fields {
		fields[i] = FieldName(v.Type().Field(i)) + ": " + p.value(Exposed(v.Field(i)))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// FieldName returns the name by which rules know a field: its own, unless it
// stands for a JSON key that Go cannot spell and has a rulegen tag.
func FieldName(field reflect.StructField) string {
	if name, ok := field.Tag.Lookup("rulegen"); ok {
		return name
	}
	return field.Name
}

func (p *printer) join(count int, element func(int) string) string {
	var parts []string
	for i := range count {
		if i == p.limit {
			parts = append(parts, fmt.Sprintf("… %d more", count-i))
			break
		}
		parts = append(parts, element(i))
	}
	return strings.Join(parts, ", ")
}
