// Package show formats Go values in the syntax of the rules language, for the output of tests and
// of "rulegen run".
package show

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Names maps a value to the name of the Go constant that has that type and value. Such a value is
// shown by its name.
type Names map[any]string

// briefElements is the number of elements of a list or map that Brief shows.
const briefElements = 10

// Full formats all of value on one line.
func (n Names) Full(value any) string { return printer{names: n, limit: -1}.format(value) }

// AppendFull appends to out what [Names.Full] returns for the value that v holds.
func (n Names) AppendFull(out []byte, v reflect.Value) []byte {
	p := printer{names: n, limit: -1}
	return p.append(out, v)
}

// Hidden stands for the value of a field tagged `json:"-"`, such as a password.
const Hidden = "…"

// Redacted is Full with [Hidden] for each field tagged `json:"-"`. It is for output that is passed on to others.
func (n Names) Redacted(value any) string {
	return printer{names: n, limit: -1, redacts: true}.format(value)
}

// Brief is Redacted with long lists and maps cut short, and without the fields of a Go service (see [IsService]).
func (n Names) Brief(value any) string { return n.BriefWithGaps(value, nil) }

// Gaps tells which parts of a value are missing from the input that the value was read from.
type Gaps interface {
	// Path returns "" unless the addressable scalar v is missing.
	Path(v reflect.Value) string
	// Original returns an addressable form of value, which is m[key], for which Path knows the answers.
	Original(m, key, value reflect.Value) reflect.Value
}

// BriefWithGaps is [Names.Brief], but writes "missing" and not a zero for each scalar that the input left out.
func (n Names) BriefWithGaps(value any, gaps Gaps) string {
	return printer{names: n, limit: briefElements, redacts: true, gaps: gaps}.format(value)
}

func (p printer) format(value any) string { return string(p.append(nil, reflect.ValueOf(value))) }

type printer struct {
	names   Names
	limit   int
	redacts bool               // hide the fields tagged `json:"-"`
	gaps    Gaps               // may be nil
	open    map[reference]bool // the pointers, maps and slices being printed; meeting one again means a cycle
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
	if field.CanSet() {
		return field
	}
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// A typeInfo holds what printing needs to know about a type, so that reflection works it out only once.
type typeInfo struct {
	predeclared string   // see [Predeclared]
	fields      []string // of a struct, as from [FieldName]
	isHidden    []bool   // for each field, whether it is tagged `json:"-"`
	hasLock     bool     // see [hasLock]
	isSealed    bool     // see [isSealed]
}

// typeInfos maps each struct type that has been printed to its *typeInfo.
var typeInfos sync.Map

// infoFor returns the typeInfo of the struct type t.
func infoFor(t reflect.Type) *typeInfo {
	if cached, ok := typeInfos.Load(t); ok {
		return cached.(*typeInfo)
	}
	info := &typeInfo{hasLock: hasLock(t), isSealed: isSealed(t)}
	for i := range t.NumField() {
		info.fields = append(info.fields, FieldName(t.Field(i)))
		info.isHidden = append(info.isHidden, t.Field(i).Tag.Get("json") == "-")
	}
	if name := UnderlyingPredeclared(t); name != "" && t.Field(0).PkgPath == t.PkgPath() {
		info.predeclared = name
	}
	typeInfos.Store(t, info)
	return info
}

// Predeclared returns "decimal" or "date" if t is the Go type of that name in rules, and otherwise "".
// Each module has its own copy of these types, so they are recognized by a tag.
func Predeclared(t reflect.Type) string {
	if t.Kind() != reflect.Struct {
		return ""
	}
	return infoFor(t).predeclared
}

// UnderlyingPredeclared is like [Predeclared], but also takes a type that is defined from one, such as `type Money exact.Decimal`.
func UnderlyingPredeclared(t reflect.Type) string {
	if t.Kind() != reflect.Struct || t.NumField() == 0 {
		return ""
	}
	return t.Field(0).Tag.Get("predeclared")
}

// append appends the text of v to out.
func (p *printer) append(out []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Invalid:
		return append(out, "nil"...)
	case reflect.Interface:
		return p.append(out, v.Elem())
	case reflect.Pointer, reflect.Map, reflect.Slice:
		at := reference{v.Type(), v.Pointer()}
		if p.open[at] {
			return append(out, "…"...)
		} else if p.open == nil {
			p.open = map[reference]bool{}
		}
		p.open[at] = true
		defer delete(p.open, at)
	}
	if v.Kind() == reflect.Pointer {
		if p.limit >= 0 && !v.IsNil() && IsService(v.Type()) && !hasText(v.Interface()) {
			return appendHidden(out, v.Type().Elem())
		}
		return p.append(out, v.Elem())
	}
	if p.gaps != nil && v.CanAddr() && p.gaps.Path(v) != "" {
		return append(out, "missing"...)
	}
	if v.Kind() <= reflect.Complex128 || v.Kind() == reflect.String { // the kinds that a constant can have
		if name, ok := p.names.of(v); ok {
			return append(out, name...)
		}
	}
	v = Addressable(v)
	switch x := v.Addr().Interface().(type) {
	case *time.Time:
		return x.AppendFormat(out, time.RFC3339Nano)
	case error, fmt.Stringer:
		if plain, ok := x.(fmt.Stringer); ok && Predeclared(v.Type()) != "" { // several times as fast as going through fmt
			return append(out, plain.String()...)
		}
		return fmt.Append(out, x) // fmt recovers if the Error or String method panics
	}
	switch v.Kind() {
	case reflect.Bool:
		return strconv.AppendBool(out, v.Bool())
	case reflect.Int, reflect.Int64:
		return strconv.AppendInt(out, v.Int(), 10)
	case reflect.String:
		return strconv.AppendQuote(out, v.String())
	case reflect.Float32, reflect.Float64:
		return strconv.AppendFloat(out, v.Float(), 'f', -1, v.Type().Bits())
	case reflect.Slice, reflect.Array:
		return append(p.join(append(out, '['), v.Len(), func(out []byte, i int) []byte { return p.append(out, v.Index(i)) }), ']')
	case reflect.Map:
		return p.appendMap(out, v)
	case reflect.Struct:
		if p.limit >= 0 && infoFor(v.Type()).hasLock {
			return appendHidden(out, v.Type())
		}
		return p.appendRecord(out, v)
	}
	return fmt.Append(out, v.Interface())
}

// of returns the name of the constant that has the type and value of v.
func (n Names) of(v reflect.Value) (name string, ok bool) {
	if len(n) > 0 { // spares the copy that Interface makes
		name, ok = n[v.Interface()]
	}
	return name, ok
}

func (p *printer) appendMap(out []byte, m reflect.Value) []byte {
	var entries []string
	for key, value := range m.Seq2() {
		if p.gaps != nil {
			value = p.gaps.Original(m, key, value)
		}
		entries = append(entries, string(p.append(append(p.append(nil, key), ": "...), value)))
	}
	slices.Sort(entries)
	return append(p.join(append(out, '{'), len(entries), func(out []byte, i int) []byte { return append(out, entries[i]...) }), '}')
}

func (p *printer) appendRecord(out []byte, v reflect.Value) []byte {
	out = append(out, '{')
	info := infoFor(v.Type())
	for i, name := range info.fields {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = append(append(out, name...), ": "...)
		if p.redacts && info.isHidden[i] {
			out = append(out, Hidden...)
		} else {
			out = p.append(out, Exposed(v.Field(i)))
		}
	}
	return append(out, '}')
}

// FieldName returns the name that rules use for a field. A field of an own record has that name in
// its rulegen tag, such as "fee" for the Go field Fee. Any other field goes by its Go name.
func FieldName(field reflect.StructField) string {
	if name, ok := field.Tag.Lookup("rulegen"); ok {
		return name
	}
	return field.Name
}

// join calls element to append each of count elements to out, with commas between them. It stops at p.limit.
func (p *printer) join(out []byte, count int, element func(out []byte, i int) []byte) []byte {
	for i := range count {
		if i > 0 {
			out = append(out, ", "...)
		}
		if i == p.limit {
			return fmt.Appendf(out, "… %d more", count-i)
		}
		out = element(out, i)
	}
	return out
}
