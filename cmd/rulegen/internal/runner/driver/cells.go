package driver

import (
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
	Text   string `json:",omitempty"`
	Number bool   `json:",omitempty"` // whether Text is a number, spelled as in JSON
}

// parts splits a result v of type t into cells, one for each field of a struct at any depth, and
// calls visit with each cell's path and value. A value below a nil pointer is the zero reflect.Value.
// outer lists the pointer types that are being expanded, so that a recursive type ends.
func (s *Session) parts(t reflect.Type, v reflect.Value, path string, outer []reflect.Type, visit func(string, reflect.Value)) {
	switch {
	case t.Kind() == reflect.Pointer && !slices.Contains(outer, t):
		s.parts(t.Elem(), reflect.Indirect(v), path, append(outer, t), visit)
	case t.Kind() == reflect.Struct && !record.IsScalar(t) && !record.IsNull(t) && len(record.Fields(t)) > 0:
		for _, f := range record.Fields(t) {
			if f.Embedded || f.Name == "" {
				continue
			}
			var value reflect.Value
			if v.IsValid() {
				if inner, ok := f.In(show.Addressable(v), false); ok {
					value = inner
				}
			}
			s.parts(t.FieldByIndex(f.Index).Type, value, path+"."+f.Name, outer, visit)
		}
	default:
		visit(path, v)
	}
}

func (s *Session) columnsOf(t reflect.Type) (names []string) {
	s.parts(t, reflect.Value{}, "result", nil, func(path string, _ reflect.Value) { names = append(names, path) })
	return names
}

func (s *Session) cellsOf(result reflect.Value) (cells []Part) {
	s.parts(result.Type(), result, "", nil, func(_ string, v reflect.Value) { cells = append(cells, s.cell(v)) })
	return cells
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
	case record.IsNull(v.Type()) && v.Field(1).Bool():
		return s.cell(v.Field(0))
	case record.IsNull(v.Type()):
		return Part{}
	case v.Kind() == reflect.String && v.Type() != reflect.TypeFor[json.Number]():
		return Part{Text: v.String()}
	case v.Type() == reflect.TypeFor[time.Duration](), v.Kind() <= reflect.Float64 && s.names[v.Interface()] != "":
		text = s.names.Full(v.Interface())
	case v.CanInt():
		text = strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		text = fmt.Sprint(v.Uint())
	case v.CanFloat():
		text = strconv.FormatFloat(v.Float(), 'f', -1, v.Type().Bits())
	default:
		text = s.names.Full(v.Interface())
	}
	return Part{text, isNumber(text)}
}

// isNumber reports whether text is a number of JSON.
func isNumber(text string) bool {
	return text != "" && (text[0] == '-' || '0' <= text[0] && text[0] <= '9') && json.Valid([]byte(text))
}
