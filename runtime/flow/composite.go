package flow

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

var errMissing = errors.New("is missing")

type listCodec struct{}

func (listCodec) encode(out []byte, v reflect.Value) (_ []byte, err error) {
	if v.Kind() == reflect.Slice && v.IsNil() {
		return append(out, "null"...), nil
	}
	out = append(out, '[')
	for i := 0; i < v.Len() && err == nil; i++ {
		out, err = encode(appendComma(out), v.Index(i))
	}
	return append(out, ']'), err
}

func (listCodec) decode(data value, v reflect.Value) error {
	if !data.isArray() {
		return refuseUnless(false, data, "a list")
	}
	elements := data.elements()
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(elements), len(elements)))
	} else if len(elements) != v.Len() {
		return refuseUnless(false, data, fmt.Sprint("a list of ", v.Len()))
	}
	for i, element := range elements {
		err := decode(element, v.Index(i))
		if err != nil {
			return fmt.Errorf("at index %d %w", i, err)
		}
	}
	return nil
}

type pointerCodec struct{}

func (pointerCodec) encode(out []byte, v reflect.Value) ([]byte, error) {
	if v.IsNil() {
		return append(out, "null"...), nil
	}
	return encode(out, v.Elem())
}

func (pointerCodec) decode(data value, v reflect.Value) error {
	v.Set(reflect.New(v.Type().Elem()))
	return decode(data, v.Elem())
}

// isRecord reports whether the fields of a struct are all there is to it. The generator has the same test.
func isRecord(t reflect.Type) bool {
	for i := range t.NumField() {
		field := t.Field(i)
		if kind := field.Type.Kind(); !field.IsExported() || kind == reflect.Map || kind == reflect.Interface {
			return false
		}
	}
	return true
}

type recordCodec struct{}

// storedNames returns the names of a struct's fields in JSON. One that is taken is marked until it is free.
func storedNames(t reflect.Type) []string {
	names := make([]string, 0, t.NumField())
	for i := range t.NumField() {
		field := t.Field(i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			name = field.Name
		}
		for slices.Contains(names, name) {
			name += "'"
		}
		names = append(names, name)
	}
	return names
}

func (recordCodec) encode(out []byte, v reflect.Value) (_ []byte, err error) {
	out = append(out, `{"record":{`...)
	names := storedNames(v.Type())
	for i := 0; i < len(names) && err == nil; i++ {
		out, err = encode(appendKey(out, names[i]), v.Field(i))
	}
	return append(out, "}}"...), err
}

func (recordCodec) decode(data value, v reflect.Value) error {
	record := data.object()["record"]
	if !record.isObject() {
		return refuseUnless(false, data, "a record")
	}
	fields := record.object()
	for i, name := range storedNames(v.Type()) {
		err := decode(fields[name], v.Field(i))
		if err != nil {
			return fmt.Errorf("in field %s %w", name, err)
		}
	}
	return nil
}

// marshalerCodec leaves a type to its own methods. Its JSON is kept as text, which no store rounds.
type marshalerCodec struct{}

type textMarshaler interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

func (marshalerCodec) encode(out []byte, v reflect.Value) ([]byte, error) {
	tag, own := "json", v.Addr().Interface()
	var text []byte
	var err error
	if marshaler, ok := own.(textMarshaler); ok {
		tag = "text"
		text, err = marshaler.MarshalText()
	} else {
		text, err = own.(json.Marshaler).MarshalJSON()
	}
	return append(appendBytes(appendKey(append(out, '{'), tag), string(text)), '}'), err
}

func (marshalerCodec) decode(data value, v reflect.Value) error {
	own, members := v.Addr().Interface(), data.object()
	text, isText := members["text"].bytes()
	source, isJSON := members["json"].bytes()
	var err error
	if reader, ok := own.(encoding.TextUnmarshaler); ok && isText {
		err = reader.UnmarshalText([]byte(text))
	} else if reader, ok := own.(json.Unmarshaler); ok && isJSON && json.Valid([]byte(source)) {
		err = reader.UnmarshalJSON([]byte(source))
	} else {
		return refuseUnless(false, data, "a "+v.Type().String())
	}
	if err != nil {
		return fmt.Errorf("holds %.100s: %w", data, err)
	}
	return nil
}

// unshare replaces what v refers to by copies.
func unshare(v reflect.Value) {
	switch c, _ := codecOf(v.Type()); c.(type) {
	case listCodec:
		if v.Kind() == reflect.Slice && v.Len() > 0 {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		if _, version := codecOf(v.Type().Elem()); version > 1 { // the first had only what refers to nothing
			for i := range v.Len() {
				unshare(v.Index(i))
			}
		}
	case pointerCodec:
		if !v.IsNil() {
			copied := reflect.New(v.Type().Elem())
			copied.Elem().Set(v.Elem())
			v.Set(copied)
			unshare(v.Elem())
		}
	case recordCodec:
		unshareFields(v)
	case marshalerCodec:
		// Only the type knows what it holds. If it cannot say now, storing the flow reports why.
		copied := reflect.New(v.Type()).Elem()
		data, err := c.encode(nil, v)
		if err == nil && c.decode(value(data), copied) == nil {
			v.Set(copied)
		}
	}
}

func unshareFields(v reflect.Value) {
	for i := range v.NumField() {
		unshare(v.Field(i))
	}
}
