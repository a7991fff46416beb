package flow

import (
	"encoding"
	"encoding/base64"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	rulegen "github.com/rulegen/rulegen/runtime"
	"github.com/rulegen/rulegen/runtime/exact"
	"github.com/rulegen/rulegen/runtime/record"
)

// A codec converts the values of one kind of Go type to and from the stored form.
//
// A value that every JSON library keeps exactly is stored as plain JSON. Any other is an object
// whose key names its kind, such as {"duration":"1m30s"}, so that a variable whose type was edited
// is refused rather than misread.
type codec interface {
	// encode appends v, which is addressable.
	encode(out []byte, v reflect.Value) ([]byte, error)
	// decode sets v, which is zero. An error's text continues a sentence that starts with v's name.
	decode(data jsonValue, v reflect.Value) error
}

// codecOf returns the codec for a type that a flow variable may have, and the version of the stored
// form that introduced the codec. A named type is stored by its structure if possible, and by its
// own marshaling methods only otherwise.
func codecOf(t reflect.Type) (_ codec, version int) {
	switch t {
	case reflect.TypeFor[time.Time]():
		return timeCodec{}, 1
	case reflect.TypeFor[time.Duration]():
		return durationCodec{}, 1
	case reflect.TypeFor[exact.Decimal]():
		return decimalCodec{}, 1
	case reflect.TypeFor[big.Float]():
		return bigFloatCodec{}, 3
	}
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return boolCodec{}, 1
	case reflect.Int <= kind && kind <= reflect.Uintptr:
		return integerCodec{}, 1
	case kind == reflect.Float32 || kind == reflect.Float64:
		return floatCodec{}, 1
	case kind == reflect.String:
		return textCodec{}, 1
	case kind == reflect.Slice || kind == reflect.Array:
		return listCodec{}, 2
	case kind == reflect.Pointer:
		return pointerCodec{}, 2
	case kind == reflect.Struct && isRecord(t):
		return recordCodec{}, 2
	}
	return marshalerCodec{}, 2
}

func encode(out []byte, v reflect.Value) ([]byte, error) {
	c, _ := codecOf(v.Type())
	return c.encode(out, v)
}

func decode(data jsonValue, v reflect.Value) error {
	v.SetZero()
	if !data.isMissing() {
		c, _ := codecOf(v.Type())
		return c.decode(data, v)
	}
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Slice {
		return nil
	}
	return errMissing
}

// pointerTo returns the address of v, whose type is T.
func pointerTo[T any](v reflect.Value) *T { return v.Addr().Interface().(*T) }

// refuseUnless returns nil if read is true, and otherwise an error that says that data is not want.
func refuseUnless(read bool, data jsonValue, want string) error {
	if read {
		return nil
	}
	return fmt.Errorf("holds %.100s, which is not %s", data, want)
}

type boolCodec struct{}

func (boolCodec) encode(out []byte, v reflect.Value) ([]byte, error) {
	return strconv.AppendBool(out, v.Bool()), nil
}

func (boolCodec) decode(data jsonValue, v reflect.Value) error {
	v.SetBool(data == "true")
	return refuseUnless(data == "true" || data == "false", data, "true or false")
}

type textCodec struct{}

func (textCodec) encode(out []byte, v reflect.Value) ([]byte, error) {
	return appendBytes(out, v.String()), refuseUnlisted(v)
}

// refuseUnlisted returns an error if v is of an enumeration, declared as `type … in […]`, and its
// text is not one of the listed values. A string type declared in Go may hold any text, whatever
// its UnmarshalText accepts.
func refuseUnlisted(v reflect.Value) error {
	if v.Type() == reflect.TypeFor[string]() || !reflect.PointerTo(v.Type()).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return nil
	}
	err := reflect.New(v.Type()).Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(v.String()))
	// An enumeration of another module fails with the Cause of that module's copy of the runtime, which
	// is a different type with the same name. Earlier releases stored such a value while it was unset.
	ofOtherModule := fmt.Sprintf("%T", err) == reflect.TypeFor[rulegen.Cause]().String()
	if errors.As(err, new(rulegen.Cause)) || ofOtherModule && v.String() != "" {
		return err
	}
	return nil
}

func appendBytes(out []byte, text string) []byte {
	if !utf8.ValidString(text) {
		return appendTagged(out, "base64", base64.StdEncoding.EncodeToString([]byte(text)))
	}
	return record.AppendString(out, text)
}

func (textCodec) decode(data jsonValue, v reflect.Value) error {
	text, ok := data.bytes()
	if !ok {
		return refuseUnless(false, data, "text")
	}
	v.SetString(text)
	if err := refuseUnlisted(v); err != nil {
		return fmt.Errorf("holds other text: %w", err)
	}
	return nil
}

// bytes decodes what appendBytes wrote: a JSON string, or base64 for invalid UTF-8. The result
// shares no memory with v.
func (v jsonValue) bytes() (string, bool) {
	if encoded, ok := v.tagged("base64"); ok {
		text, err := base64.StdEncoding.DecodeString(encoded)
		return string(text), err == nil
	}
	text, ok := v.text()
	return strings.Clone(text), ok
}

type durationCodec struct{}

func (durationCodec) encode(out []byte, v reflect.Value) ([]byte, error) {
	return appendDuration(out, time.Duration(v.Int())), nil
}

func appendDuration(out []byte, d time.Duration) []byte {
	return appendTagged(out, "duration", d.String())
}

func (durationCodec) decode(data jsonValue, v reflect.Value) error {
	text, _ := data.tagged("duration")
	d, err := time.ParseDuration(text)
	v.SetInt(int64(d))
	return refuseUnless(err == nil, data, "a duration")
}
