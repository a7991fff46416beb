// Package show formats Go values in the syntax of the rules language, for the output of tests and
// of "rulegen run".
package show

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Names maps a value to the name of the Go constant that has that type and value. Such a value is
// shown by its name.
type Names map[any]string

// briefElements is the number of elements of a list or map that Brief shows.
const briefElements = 10

// Full formats all of value on one line.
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
	open  map[reference]bool // the pointers, maps and slices being printed; meeting one again means a cycle
}

type reference struct {
	typ     reflect.Type
	address uintptr
}

// Addressable returns v if v is addressable, and otherwise an addressable copy. [Exposed] needs the
// field of such a value.
func Addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// Exposed returns an addressable struct field in a form that reflect can read and set even if the
// field is unexported. Rules are compiled into the struct's own package, so they can use such
// fields.
func Exposed(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// Predeclared returns "decimal" or "date" if t is the Go type of that name in rules, and otherwise "".
// Each module has its own copy of these types, so they are recognized by their names and their tags.
func Predeclared(t reflect.Type) string {
	if t.Kind() != reflect.Struct || t.Name() != "Decimal" && t.Name() != "Date" || t.NumField() == 0 {
		return ""
	}
	first := t.Field(0)
	if first.PkgPath != t.PkgPath() { // a user's `type Decimal exact.Decimal`
		return ""
	}
	return first.Tag.Get("predeclared")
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
	if len(p.names) > 0 && v.Comparable() {
		if name, ok := p.names[v.Interface()]; ok {
			return name
		}
	}
	if Predeclared(v.Type()) != "" {
		if plain, ok := v.Interface().(fmt.Stringer); ok { // several times as fast as going through fmt
			return plain.String()
		}
	}
	v = Addressable(v)
	switch x := v.Addr().Interface().(type) {
	case *time.Time:
		return x.Format(time.RFC3339Nano)
	case error, fmt.Stringer:
		return fmt.Sprint(x) // fmt recovers if the Error or String method panics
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

// FieldName returns the name that rules use for a field. A field of an own record has that name in
// its rulegen tag, such as "fee" for the Go field Fee. Any other field goes by its Go name.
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
