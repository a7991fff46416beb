package flow

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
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

func (listCodec) decode(data jsonValue, v reflect.Value) error {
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

func (pointerCodec) decode(data jsonValue, v reflect.Value) error {
	v.Set(reflect.New(v.Type().Elem()))
	return decode(data, v.Elem())
}

// isRecord reports whether a struct can be stored field by field: all its fields are exported, and
// none is a map or an interface. The checker has the same test, for Go types at generation time.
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

// storedNames returns the key under which each field of a struct is stored: the name in its json
// tag, or else its Go name. A key that an earlier field has taken gets apostrophes until it is
// unique.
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

func (recordCodec) decode(data jsonValue, v reflect.Value) error {
	record := data.object()["record"]
	if !record.isObject() {
		return refuseUnless(false, data, "a record")
	}
	fields := record.object()
	names := storedNames(v.Type())
	for i, name := range names {
		err := decode(fields[name], v.Field(i))
		if err == nil && fields[name] == "" {
			err = refuseRenamed(record, names, v.Field(i).Type())
		}
		if err != nil {
			return fmt.Errorf("in field %s %w", name, err)
		}
	}
	return nil
}

// refuseRenamed is called for a field of type t that a stored record lacks. It returns an error if
// the record has a value of that type under a key that is none of today's names: the field was
// probably renamed, and starting it as nil would lose the value.
func refuseRenamed(record jsonValue, names []string, t reflect.Type) error {
	for key, member := range record.members() {
		if !slices.Contains(names, key) && !member.isMissing() && decode(member, reflect.New(t).Elem()) == nil {
			return fmt.Errorf("is missing, and the stored field %s, which may be its earlier name, would be lost", key)
		}
	}
	return nil
}

// marshalerCodec stores a type through its own methods: MarshalText if it has that, or else
// MarshalJSON. The JSON goes inside a string, so that a database cannot round the numbers in it.
//
// A struct that embeds a type such as time.Time may have one pair of methods only by promotion, and
// that pair leaves out its other fields. Reflection cannot tell which pair it is, so such a struct is
// stored in the form from which it comes back equal, or else in both. The checker has made sure that
// one of them is complete.
type marshalerCodec struct{}

type textMarshaler interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

type jsonMarshaler interface {
	json.Marshaler
	json.Unmarshaler
}

// embedsTextMarshaler reports whether t is a struct to which an embedded field could promote MarshalText.
func embedsTextMarshaler(t reflect.Type) bool {
	marshaler := reflect.TypeFor[encoding.TextMarshaler]()
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if field := t.Field(i); field.Anonymous && (field.Type.Implements(marshaler) || reflect.PointerTo(field.Type).Implements(marshaler)) {
			return true
		}
	}
	return false
}

func (marshalerCodec) encode(out []byte, v reflect.Value) ([]byte, error) {
	text, hasText := v.Addr().Interface().(textMarshaler)
	source, hasJSON := v.Addr().Interface().(jsonMarshaler)
	switch {
	case !hasText:
		return appendForms(out, nil, source)
	case !hasJSON || !embedsTextMarshaler(v.Type()):
		return appendForms(out, text, nil)
	}
	if data := tryForms(nil, source); readBack(data, v).IsValid() {
		return append(out, data...), nil
	}
	if data := tryForms(text, nil); readBack(data, v).IsValid() {
		return append(out, data...), nil
	}
	return appendForms(out, text, source)
}

// appendForms appends an object with the form that each writer gives. Either may be nil.
func appendForms(out []byte, textWriter textMarshaler, jsonWriter jsonMarshaler) ([]byte, error) {
	var text, source []byte
	var errText, errJSON error
	out = append(out, '{')
	if textWriter != nil {
		text, errText = textWriter.MarshalText()
		out = appendBytes(appendKey(out, "text"), string(text))
	}
	if jsonWriter != nil {
		source, errJSON = jsonWriter.MarshalJSON()
		out = appendBytes(appendKey(out, "json"), string(source))
	}
	return append(out, '}'), cmp.Or(errText, errJSON)
}

// tryForms returns what appendForms writes, or "" if a method fails or panics. One that is promoted
// from an embedded pointer panics when that is nil.
func tryForms(textWriter textMarshaler, jsonWriter jsonMarshaler) jsonValue {
	defer func() { _ = recover() }()
	data, err := appendForms(nil, textWriter, jsonWriter)
	if err != nil {
		return ""
	}
	return jsonValue(data)
}

// readBack returns the value that the methods of v's type read from data, if that equals v.
// Otherwise, and also if a method panics, the result is not valid.
func readBack(data jsonValue, v reflect.Value) reflect.Value {
	defer func() { _ = recover() }()
	copied := reflect.New(v.Type()).Elem()
	if readForms(data, copied) != nil || !reflect.DeepEqual(copied.Interface(), v.Interface()) {
		return reflect.Value{}
	}
	return copied
}

func (marshalerCodec) decode(data jsonValue, v reflect.Value) error {
	err := readForms(data, v)
	if err == nil {
		return nil
	}
	// Many types write their zero value but refuse to read it, such as a currency that is not yet set.
	v.SetZero()
	text, _ := v.Addr().Interface().(textMarshaler)
	source, _ := v.Addr().Interface().(jsonMarshaler)
	if hasSameForms(data, tryForms(text, nil)) || hasSameForms(data, tryForms(nil, source)) || hasSameForms(data, tryForms(text, source)) {
		return nil
	}
	return err
}

// hasSameForms reports whether a and b hold the same text and JSON, however a store has spelled them.
func hasSameForms(a, b jsonValue) bool {
	return len(a.object()) > 0 && maps.EqualFunc(a.object(), b.object(), func(a, b jsonValue) bool {
		first, isText := a.bytes()
		second, _ := b.bytes()
		return isText && first == second
	})
}

// readForms sets v, which is zero, from each form in data that its type has a method for.
func readForms(data jsonValue, v reflect.Value) error {
	own, members := v.Addr().Interface(), data.object()
	text, isText := members["text"].bytes()
	source, isJSON := members["json"].bytes()
	var err error
	read := false
	if reader, ok := own.(json.Unmarshaler); ok && isJSON && json.Valid([]byte(source)) {
		read, err = true, reader.UnmarshalJSON([]byte(source))
	}
	if reader, ok := own.(encoding.TextUnmarshaler); ok && isText && err == nil {
		read, err = true, reader.UnmarshalText([]byte(text))
	}
	if err != nil {
		return fmt.Errorf("holds %.100s: %w", data, err)
	}
	return refuseUnless(read || decodeBigNumber(data, own), data, "a "+v.Type().String())
}
