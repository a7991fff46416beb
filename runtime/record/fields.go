package record

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/rulegen/rulegen/runtime/show"
)

// A Field is a field of a struct, or of a struct embedded in it, with the names that input can give it.
//
//rulegen:partial
type Field struct {
	Name     string // the name in rules, or "" if another field with that Go name hides this one
	Key      string // the key in JSON, or "" if the field has none
	Index    []int  // as for reflect.Value.FieldByIndex
	Embedded bool   // the field is an embedded struct, whose own fields appear in JSON in its place
	Private  bool   // the field is unexported, so encoding/json would ignore it
	Quoted   bool   // the tag has the option ",string", which puts a number or bool in quotes

	goName string
	hidden bool // see [Field.IsHidden]
	tagged bool // Key comes from a tag
}

// IsHidden reports whether the field, or an embedded struct that it is in, is tagged `json:"-"`.
func (f *Field) IsHidden() bool { return f.hidden }

// A Declaration describes one field as its struct declares it. Type is reflect.Type at run time, and
// types.Type in the generator, so that both get their field names from [ResolveFields].
type Declaration[Type any] struct {
	Name      string
	Tag       reflect.StructTag
	Exported  bool
	Embeds    bool // the field is an embedded struct, or an embedded pointer to one
	Inner     Type // the field's type, without its pointer if it has one
	Primitive bool // Inner is a bool, number or string
}

// ResolveFields lists the fields of the struct type t that have a name or a key, including promoted
// and unexported fields. declarations gives the direct fields of a struct type.
func ResolveFields[Type comparable](t Type, declarations func(Type) []Declaration[Type]) []Field {
	all := flatten(declarations, []Type{t}, nil, true)
	byKey, byName := map[string][]Field{}, map[string][]Field{}
	for _, f := range all {
		byKey[f.Key], byName[f.goName] = append(byKey[f.Key], f), append(byName[f.goName], f)
	}
	var fields []Field
	for _, f := range all {
		if slices.ContainsFunc(byName[f.goName], f.isHiddenBy) {
			f.Name = ""
		}
		if slices.ContainsFunc(byKey[f.Key], f.losesKeyTo) {
			f.Key = ""
		}
		if f.Name != "" || f.Key != "" {
			fields = append(fields, f)
		}
	}
	return fields
}

// flatten lists the fields of the last struct in chain, each followed by the fields that it promotes.
// chain runs from the outermost struct through the embedded ones, and index is the path along it.
// Promoted fields get keys only if keyed is set, which it is not below an embedded struct that has a key itself.
func flatten[Type comparable](declarations func(Type) []Declaration[Type], chain []Type, index []int, keyed bool) (fields []Field) {
	for i, declared := range declarations(chain[len(chain)-1]) {
		key, options := jsonTag(declared.Tag)
		f := Field{
			Name:     show.FieldName(reflect.StructField{Name: declared.Name, Tag: declared.Tag}),
			Index:    append(slices.Clip(index), i),
			Embedded: declared.Embeds && key == "",
			Private:  !declared.Exported && !declared.Embeds,
			Quoted:   declared.Primitive && slices.Contains(options, "string"),
			goName:   declared.Name,
			hidden:   declared.Tag.Get("json") == "-",
			tagged:   key != "",
		}
		if keyed && !f.Embedded && !f.hidden {
			f.Key = cmp.Or(key, f.Name)
		}
		if declared.Name != "_" {
			fields = append(fields, f)
		}
		if declared.Embeds && !slices.Contains(chain, declared.Inner) {
			for _, promoted := range flatten(declarations, append(chain, declared.Inner), f.Index, keyed && f.Embedded) {
				promoted.hidden = promoted.hidden || f.hidden
				fields = append(fields, promoted)
			}
		}
	}
	return fields
}

// jsonTag splits a field's json tag into the key and the options. key is "" if encoding/json would not accept it.
func jsonTag(tag reflect.StructTag) (key string, options []string) {
	parts := strings.Split(tag.Get("json"), ",")
	if strings.ContainsFunc(parts[0], func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", c)
	}) {
		parts[0] = ""
	}
	return parts[0], parts[1:]
}

// isHiddenBy reports whether a Go selector cannot reach f because other has the same name and is no deeper.
func (f Field) isHiddenBy(other Field) bool {
	return len(other.Index) <= len(f.Index) && !slices.Equal(f.Index, other.Index)
}

// losesKeyTo reports whether f gives up its JSON key because other has the same key. As in encoding/json,
// the shallower field wins, then the field with a tag, and in a tie both lose. A private field loses to any other.
func (f Field) losesKeyTo(other Field) bool {
	switch {
	case slices.Equal(f.Index, other.Index):
		return false
	case f.Private != other.Private:
		return f.Private
	case len(f.Index) != len(other.Index):
		return len(f.Index) > len(other.Index)
	}
	return other.tagged || !f.tagged
}

// Fields returns the result of [ResolveFields] for a struct type. The list is cached, and must not be changed.
func Fields(t reflect.Type) []Field { return planFor(t).fields }

// reflectDeclarations describes the direct fields of the struct type t for [ResolveFields].
func reflectDeclarations(t reflect.Type) []Declaration[reflect.Type] {
	declarations := make([]Declaration[reflect.Type], t.NumField())
	for i := range declarations {
		field := t.Field(i)
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		declarations[i] = Declaration[reflect.Type]{
			Name: field.Name, Tag: field.Tag, Exported: field.IsExported(), Inner: inner,
			Embeds:    field.Anonymous && inner.Kind() == reflect.Struct,
			Primitive: inner.Kind() <= reflect.Float64 || inner.Kind() == reflect.String,
		}
	}
	return declarations
}

// FindField returns the position of the field that key names, or -1. It takes the field that
// encoding/json would, and failing that also looks at private fields and at the names in rules.
func FindField(fields []Field, key string) int {
	if i := findPublicField(fields, key); i >= 0 {
		return i
	}
	return findByCase(fields, key, func(f Field, same func(string) bool) bool { return same(f.Key) || same(f.Name) })
}

// findPublicField returns the position of the field in which encoding/json would store key, or -1.
func findPublicField(fields []Field, key string) int {
	return findByCase(fields, key, func(f Field, same func(string) bool) bool { return !f.Private && same(f.Key) })
}

// findByCase returns the position of the first field with a name that equals key, or else of the
// first with one that equals it in another letter case, or -1. matches chooses which names of a
// field count, by passing them to same. An empty key finds nothing.
func findByCase(fields []Field, key string, matches func(f Field, same func(name string) bool) bool) int {
	for _, same := range []func(string) bool{
		func(name string) bool { return name == key },
		func(name string) bool { return strings.EqualFold(name, key) },
	} {
		if i := slices.IndexFunc(fields, func(f Field) bool { return matches(f, same) }); i >= 0 && key != "" {
			return i
		}
	}
	return -1
}

// In returns this field of the addressable struct v, in a form that can be set even if it is unexported.
// If an embedded pointer on the way is nil, In allocates a struct for it if create is set, and otherwise returns false.
func (f *Field) In(v reflect.Value, create bool) (_ reflect.Value, ok bool) {
	for _, i := range f.Index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				if !create {
					return v, false
				}
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = v.Field(i)
		if !v.CanSet() {
			v = show.Exposed(v)
		}
	}
	return v, true
}

// ListFields returns the keys of fields for an error message.
func ListFields(fields []Field) string {
	var keys []string
	for _, f := range fields {
		if !f.Embedded {
			keys = append(keys, cmp.Or(f.Key, f.Name))
		}
	}
	return cmp.Or(ListSome(keys), "none")
}

// ListSome joins names with commas for an error message, and cuts a long list short.
func ListSome(names []string) string {
	const most = 20
	if len(names) > most {
		names = append(slices.Clip(names[:most]), "…")
	}
	return strings.Join(names, ", ")
}
