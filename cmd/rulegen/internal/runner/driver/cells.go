package driver

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/rulegen/rulegen/runtime/record"
	"github.com/rulegen/rulegen/runtime/show"
)

// A Part is one cell of CSV output: a whole result, or one field of a result that is a struct.
type Part struct {
	Text   string
	Number bool // whether Text is a number, spelled as in JSON
	// Exact is the number that Text stands for, where Text is the name of a constant or is rounded.
	// It is spelled as in JSON, or is a fraction such as 1/3. For any other cell it is "".
	// Only a request with [Request.Comparing] can rely on it.
	Exact string
}

// A column is a place in a result that becomes one cell.
type column struct {
	name string          // such as result.fee
	path []*record.Field // leads from the result to the place; a nil element follows a pointer
}

// isHidden reports whether the column is a field tagged `json:"-"`, or is inside one.
func (c column) isHidden() bool {
	return slices.ContainsFunc(c.path, func(f *record.Field) bool { return f != nil && f.IsHidden() })
}

// columnsOf splits the place c, which has the type t, into a column for each field of a struct at any depth.
// outer lists the pointer types that are being expanded, so that a recursive type ends.
func columnsOf(t reflect.Type, c column, outer []reflect.Type) (columns []column) {
	switch {
	case t.Kind() == reflect.Pointer && !slices.Contains(outer, t):
		return columnsOf(t.Elem(), column{c.name, append(slices.Clip(c.path), nil)}, append(outer, t))
	case t.Kind() != reflect.Struct || record.IsScalar(t) || record.IsNull(t) || len(record.Fields(t)) == 0:
		return []column{c}
	}
	for _, f := range record.Fields(t) {
		if !f.Embedded && f.Name != "" {
			inner := column{c.name + "." + f.Name, append(slices.Clip(c.path), &f)}
			columns = append(columns, columnsOf(t.FieldByIndex(f.Index).Type, inner, outer)...)
		}
	}
	return columns
}

// in returns the column's value in a result, or the zero reflect.Value if a pointer on the way is nil.
func (c column) in(v reflect.Value) reflect.Value {
	for _, field := range c.path {
		ok := true
		if field == nil {
			v = v.Elem()
		} else {
			v, ok = field.In(show.Addressable(v), false)
		}
		if !ok || !v.IsValid() {
			return reflect.Value{}
		}
	}
	return v
}

// cellOf returns the cell of column c for result. The output of -csv is passed on to others, so it lacks the value
// of a hidden field, as a trace does. A comparison needs that value for its totals.
func (s *Session) cellOf(c column, result reflect.Value) Part {
	if c.isHidden() && !s.request.Comparing {
		return Part{Text: show.Hidden}
	}
	return s.cell(c.in(result))
}

// cell formats one value for CSV output. A missing value gives an empty cell.
func (s *Session) cell(v reflect.Value) Part {
	var text string
	switch {
	case !v.IsValid():
		return Part{}
	case v.Kind() == reflect.Pointer && v.IsNil(), v.Kind() == reflect.Map && v.IsNil():
		return Part{}
	case v.Kind() == reflect.Interface, v.Kind() == reflect.Pointer && v.Elem().Kind() != reflect.Struct && v.Elem().Kind() != reflect.Pointer:
		return s.cell(v.Elem())
	case show.Predeclared(v.Type()) == "decimal":
		return s.decimalCell(show.Addressable(v).Addr().Interface().(decimal))
	case record.IsNull(v.Type()) && v.Field(1).Bool():
		return s.cell(v.Field(0))
	case record.IsNull(v.Type()):
		return Part{}
	case v.Kind() == reflect.String && v.Type() != reflect.TypeFor[json.Number]():
		return Part{Text: v.String()}
	case v.Type() == reflect.TypeFor[time.Duration]():
		return Part{Text: s.names.Full(v.Interface())}
	case v.CanInt():
		text = strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		text = fmt.Sprint(v.Uint())
	case v.CanFloat():
		text = strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits())
	default:
		text = s.names.Redacted(v.Interface())
	}
	if !isNumber(text) {
		return Part{Text: text}
	} else if v.Kind() <= reflect.Float64 && len(s.names) > 0 && s.names[v.Interface()] != "" {
		return Part{Text: s.names[v.Interface()], Exact: text}
	}
	return Part{Text: text, Number: true}
}

// A decimal points to an exact.Decimal of the rules' own copy of the runtime.
type decimal interface {
	fmt.Stringer
	encoding.TextMarshaler
}

func (s *Session) decimalCell(number decimal) Part {
	part := Part{Text: number.String(), Number: true}
	if !s.request.Comparing {
		return part
	}
	if text, _ := number.MarshalText(); slices.Contains(text, '/') { // MarshalText cannot fail
		part.Exact = string(text)
	}
	return part
}

// isNumber reports whether text is a number of JSON.
func isNumber(text string) bool {
	return text != "" && (text[0] == '-' || '0' <= text[0] && text[0] <= '9') && json.Valid([]byte(text))
}
