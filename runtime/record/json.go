// Package record reads the records of rules from JSON, and compares values part by part.
package record

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Is reports whether t is a record that rules declare.
func Is(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Tag == reflect.StructTag(`json:"`+name(t, 0)+`" rulegen:"`+name(t, 0)+`"`)
}

func name(record reflect.Type, field int) string { return record.Field(field).Tag.Get("rulegen") }

// IsNull reports whether t is a sql.Null…, which holds its value and then whether that is valid.
func IsNull(t reflect.Type) bool {
	switch t.PkgPath() {
	case "database/sql", "github.com/shopspring/decimal", "github.com/govalues/decimal":
		return strings.HasPrefix(t.Name(), "Null")
	}
	return false
}

// Optional reports whether a value of type t may be left out.
func Optional(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func, reflect.Chan:
		return true
	}
	return IsNull(t)
}

// Unmarshal is json.Unmarshal for a pointer to a record. Nothing of the old value remains, and
// what is not [Optional] must be there and not null.
func Unmarshal[T any](data []byte, place *T) error {
	value, err := Read[T](data, reflect.TypeFor[T]().Name())
	if err == nil {
		*place = value
	}
	return err
}

// Read returns the value that data spells, which errors call path.
func Read[T any](data []byte, path string) (value T, err error) {
	if !json.Valid(data) { // which also bounds its depth
		return value, json.Unmarshal(data, new(any))
	}
	r := reader{data, json.NewDecoder(bytes.NewReader(data)), []string{path}}
	err = r.value(reflect.ValueOf(&value).Elem())
	if err != nil {
		return value, &PathError{strings.Join(r.path, ""), err}
	}
	return value, nil
}

// A PathError says which value is at fault.
type PathError struct {
	Path string
	Err  error
}

func (e *PathError) Error() string { return e.Path + ": " + e.Err.Error() }
func (e *PathError) Unwrap() error { return e.Err }

// A reader goes once through valid JSON, so that no token fails. After an error, path leads to it.
type reader struct {
	data    []byte
	decoder *json.Decoder
	path    []string
}

func (r *reader) value(v reflect.Value) error {
	t := v.Type()
	first := bytes.TrimLeft(r.data[r.decoder.InputOffset():], " \t\r\n,:")[0]
	_, readsJSON := v.Addr().Interface().(json.Unmarshaler)
	_, readsText := v.Addr().Interface().(encoding.TextUnmarshaler)
	switch kind := t.Kind(); {
	case first == 'n' && !Optional(t):
		return errors.New("it needs a value, and is null")
	case first == 'n':
		v.SetZero()
		return r.decoder.Decode(new(json.RawMessage))
	case Is(t) && first != '{':
		return errors.New("it must be an object")
	case Is(t):
		return r.record(v)
	case IsNull(t) && first != '{':
		v.Field(1).SetBool(true)
		return r.value(v.Field(0))
	case t == reflect.TypeFor[time.Duration]() && first == '"':
		d, err := time.ParseDuration(r.text())
		v.SetInt(int64(d))
		return err
	case readsJSON || readsText:
	case kind == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		return r.value(v.Elem())
	case kind == reflect.Slice && first == '[':
		v.Set(reflect.MakeSlice(t, 0, 0))
		return r.each(func() error {
			v.Set(reflect.Append(v, reflect.Zero(t.Elem())))
			return r.part("["+strconv.Itoa(v.Len()-1)+"]", v.Index(v.Len()-1))
		})
	case kind == reflect.Map && first == '{' && t.Key().Kind() == reflect.String:
		v.Set(reflect.MakeMap(t))
		return r.each(func() error {
			text, key, element := r.text(), reflect.New(t.Key()), reflect.New(t.Elem()).Elem()
			key.Elem().SetString(text)
			if checked, ok := key.Interface().(encoding.TextUnmarshaler); ok {
				err := checked.UnmarshalText([]byte(text))
				if err != nil {
					return err
				}
			}
			err := r.part("["+strconv.Quote(text)+"]", element)
			v.SetMapIndex(key.Elem(), element)
			return err
		})
	}
	return r.decoder.Decode(v.Addr().Interface())
}

func (r *reader) part(step string, v reflect.Value) error {
	r.path = append(r.path, step)
	err := r.value(v)
	if err == nil {
		r.path = r.path[:len(r.path)-1]
	}
	return err
}

// each calls read for each member of the list or object that comes next.
func (r *reader) each(read func() error) error {
	_, err := r.decoder.Token()
	for err == nil && r.decoder.More() {
		err = read()
	}
	if err == nil {
		_, err = r.decoder.Token()
	}
	return err
}

func (r *reader) text() string {
	token, _ := r.decoder.Token()
	return token.(string)
}

func (r *reader) record(v reflect.Value) error {
	names, given := make([]string, v.NumField()), make([]bool, v.NumField())
	for i := range names {
		names[i] = name(v.Type(), i)
	}
	err := r.each(func() error {
		key := r.text()
		i := slices.Index(names, key)
		if i < 0 { // as encoding/json does
			i = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
		}
		if i < 0 {
			return r.decoder.Decode(new(json.RawMessage))
		}
		given[i] = true
		return r.part("."+names[i], v.Field(i))
	})
	for i := 0; i < len(names) && err == nil; i++ {
		if !given[i] && !Optional(v.Field(i).Type()) {
			r.path, err = append(r.path, "."+names[i]), errors.New("it needs a value, and is absent")
		}
	}
	return err
}
