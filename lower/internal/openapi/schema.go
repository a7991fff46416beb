package openapi

import (
	"encoding/json"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// A schema is a JSON Schema, with the keywords that the types of rules need. The zero schema accepts any value.
type schema struct {
	Ref         string           `json:"$ref,omitempty"`
	Type        typeNames        `json:"type,omitempty"`
	Format      string           `json:"format,omitempty"`
	Encoding    string           `json:"contentEncoding,omitempty"`
	Description string           `json:"description,omitempty"`
	Enum        []string         `json:"enum,omitempty"`
	Minimum     json.Number      `json:"minimum,omitempty"`
	Maximum     json.Number      `json:"maximum,omitempty"`
	AnyOf       []*schema        `json:"anyOf,omitempty"`
	Items       *schema          `json:"items,omitempty"`
	MaxItems    int64            `json:"maxItems,omitempty"`
	Required    []string         `json:"required,omitempty"`
	Properties  ordered[*schema] `json:"properties,omitempty"`
	Others      json.RawMessage  `json:"additionalProperties,omitempty"` // a schema, or [closed]
}

// closed is the value of [schema.Others] for an object that may have no other keys than its properties.
var closed = json.RawMessage("false")

// typeNames lists the JSON types that a value may have. A single name is written without brackets.
type typeNames []string

func (t typeNames) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

// A member is a property of an object.
type member = entry[*schema]

func typed(names ...string) *schema { return &schema{Type: names} }
func text(description string) *schema {
	return &schema{Type: typeNames{"string"}, Description: description}
}
func listOf(item *schema) *schema { return &schema{Type: typeNames{"array"}, Items: item} }

func oneOfTexts(texts ...string) *schema { return &schema{Type: typeNames{"string"}, Enum: texts} }

func object(required []string, members ...member) *schema {
	return &schema{Type: typeNames{"object"}, Required: required, Properties: members}
}

// orNull returns a schema that accepts null, and all that s does. It may change s.
func orNull(s *schema) *schema {
	switch {
	case s.Ref != "" || s.Enum != nil || s.AnyOf != nil:
		return &schema{AnyOf: []*schema{s, typed("null")}}
	case s.Type != nil && !slices.Contains(s.Type, "null"):
		s.Type = append(s.Type, "null")
	}
	return s
}

// A direction says whether a value is in a request or in an answer. The service reads more forms
// than it writes, such as "1h30m" for a duration, and it writes every field.
type direction int

const (
	read direction = iota
	written
)

// schemas makes the schemas of Go types. A named type that has parts becomes a component, to which
// other schemas refer, so that it may contain itself.
type schemas struct {
	program    *ir.Program
	components ordered[*schema]
	references map[typeUse]string // the $ref of each type that has a component

	unfinished []typeUse // the types whose components are being made, outermost first
	cycles     int       // counts the references to unfinished components
}

type typeUse struct {
	name string // of the type, with the full paths of packages
	way  direction
}

func newSchemas(program *ir.Program) *schemas {
	return &schemas{program: program, references: map[typeUse]string{}}
}

// notInNames matches what OpenAPI does not allow in the name of a component.
var notInNames = regexp.MustCompile(`[^a-zA-Z0-9._-]+`)

// add makes component a component, under name or a numbered form of it, and returns a reference to it.
func (s *schemas) add(name string, component *schema) *schema {
	name = notInNames.ReplaceAllString(name, "_")
	free := name
	for n := 2; slices.ContainsFunc(s.components, func(c member) bool { return c.key == free }); n++ {
		free = name + strconv.Itoa(n)
	}
	s.components.add(free, component)
	return &schema{Ref: "#/components/schemas/" + free}
}

// of returns a new schema for the JSON of a value of type t.
func (s *schemas) of(t types.Type, way direction) *schema {
	t = types.Unalias(t)
	if ir.EnumValues(t) != nil {
		way = read // the two directions agree, and share a component
	} else if leaf := s.leaf(t, way); leaf != nil {
		return leaf
	}
	named, isNamed := t.(*types.Named)
	if !isNamed {
		return s.compound(t, way)
	}
	use := typeUse{t.String(), way}
	if slices.Contains(s.unfinished, use) {
		s.cycles++
	} else if s.references[use] == "" {
		name := named.Obj().Name()
		if way == written && s.references[typeUse{use.name, read}] != "" {
			name += "Result"
		}
		component := &schema{}
		s.references[use] = s.add(name, component).Ref
		s.unfinished = append(s.unfinished, use)
		*component = *s.compound(t, way)
		s.unfinished = s.unfinished[:len(s.unfinished)-1]
		if own := s.ownType(t); own != nil {
			component.Description = describe(own.Doc)
		}
	}
	return &schema{Ref: s.references[use]}
}

// ownType returns the declaration of t in the program's rules, or nil.
func (s *schemas) ownType(t types.Type) *ir.OwnType {
	for _, own := range ir.Decls[*ir.OwnType](s.program) {
		if types.Identical(own.Type, t) {
			return own
		}
	}
	return nil
}

// leaf returns the schema of t if t is read or written as a whole, and nil if it has parts.
func (s *schemas) leaf(t types.Type, way direction) *schema {
	kind, convert := ir.KindOf(t), [...]string{read: "Unmarshal", written: "Marshal"}[way]
	switch {
	case kind == ir.KindDecimal && way == read:
		return &schema{Type: typeNames{"number", "string"}, Format: "decimal"}
	case kind == ir.KindDecimal:
		return &schema{Type: typeNames{"number"}, Format: "decimal"}
	case kind == ir.KindDate:
		return &schema{Type: typeNames{"string"}, Format: "date"}
	case kind == ir.KindTime:
		return &schema{Type: typeNames{"string"}, Format: "date-time"}
	case kind == ir.KindDuration && way == read:
		return &schema{Type: typeNames{"string", "integer"}, Description: `A duration such as "1h30m", or nanoseconds.`}
	case kind == ir.KindDuration:
		return &schema{Type: typeNames{"integer"}, Format: "int64", Description: "Nanoseconds."}
	case ir.NullValue(t) != nil && way == read:
		return orNull(s.of(ir.NullValue(t).Type(), way))
	case ir.ForeignOf(t) != nil && ir.ForeignOf(t).Whole:
		return typed("integer")
	case ir.ForeignOf(t) != nil:
		return typed("number", "string")
	case ir.RecordFields(t) != nil, kind == ir.KindPointer:
		return nil
	case ir.HasMethod(t, convert+"JSON"):
		return &schema{}
	case ir.HasMethod(t, convert+"Text"), kind == ir.KindString:
		return typed("string")
	case kind == ir.KindBool:
		return typed("boolean")
	case kind.IsNumber():
		return s.number(t, way)
	case types.Identical(t, types.NewSlice(types.Typ[types.Byte])):
		return &schema{Type: typeNames{"string", "null"}, Encoding: "base64"}
	case kind == ir.KindInterface, kind == ir.KindFunc, kind == ir.KindOther:
		return &schema{}
	}
	return nil
}

// number returns the schema of the integer or float type t. A request may give the name of a Go
// constant in place of the number, and an answer has text for a float that is not finite.
func (s *schemas) number(t types.Type, way direction) *schema {
	number, texts := typed("number"), []string(nil)
	if kind := ir.KindOf(t); kind.IsInteger() {
		number = integer(t)
	} else if way == written {
		texts = []string{"NaN", "+Inf", "-Inf"}
	}
	if way == read {
		for _, c := range ir.NamedConstants(s.program.Package, t) {
			if s.program.IsPortable(c) {
				texts = append(texts, c.Name())
			}
		}
	}
	if texts == nil {
		return number
	}
	return &schema{AnyOf: []*schema{number, oneOfTexts(texts...)}}
}

// integer returns the schema of the integer type t. It gives no limit that a float64 could not hold, since tools would round it.
func integer(t types.Type) *schema {
	s, signed := typed("integer"), ir.KindOf(t) == ir.KindSigned
	_, bits := ir.Bits(t)
	switch {
	case signed && bits >= 32:
		s.Format = "int" + strconv.Itoa(bits)
	case signed:
		s.Minimum, s.Maximum = json.Number(strconv.Itoa(-1<<(bits-1))), json.Number(strconv.Itoa(1<<(bits-1)-1))
	case bits <= 32:
		s.Minimum, s.Maximum = "0", json.Number(strconv.FormatInt(1<<bits-1, 10))
	default:
		s.Minimum = "0"
	}
	return s
}

// compound returns the schema of t, which is a `type … in […]` or has parts.
func (s *schemas) compound(t types.Type, way direction) *schema {
	// A request may give null for a list or map, while an answer writes a nil one as empty.
	nullable := func(container *schema) *schema {
		if way == read {
			return orNull(container)
		}
		return container
	}
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		return orNull(s.of(u.Elem(), way))
	case *types.Slice:
		return nullable(listOf(s.of(u.Elem(), way)))
	case *types.Array:
		return &schema{Type: typeNames{"array"}, Items: s.of(u.Elem(), way), MaxItems: u.Len()}
	case *types.Map:
		return nullable(&schema{Type: typeNames{"object"}, Others: marshal(s.of(u.Elem(), way))})
	case *types.Struct:
		return s.record(t, way)
	}
	var values []string
	for _, value := range ir.EnumValues(t) {
		values = append(values, constant.StringVal(value.Val()))
	}
	return oneOfTexts(values...)
}

// record returns the schema of the struct type t. In a request, only a record that rules declare has
// required fields: a Go struct may lack any fact that the rules do not get to read.
func (s *schemas) record(t types.Type, way direction) *schema {
	record, ownFields, own := object(nil), ir.RecordFields(t), s.ownType(t)
	if way == read && (ownFields == nil || !ownFields[len(ownFields)-1].EndsOpen) {
		record.Others = closed
	}
	for _, field := range ir.InputFields(t) {
		declared := ir.FieldAt(t, field.Index)
		if field.Key == "" || field.Private && !strings.HasPrefix(declared.Pkg().Path()+"/", s.program.Module+"/") {
			continue
		}
		cycles := s.cycles
		property := s.of(declared.Type(), way)
		if field.Quoted {
			property = typed("string", "null")
		}
		if own != nil && len(own.FieldDocs[field.Name]) > 0 {
			property.Description = describe(own.FieldDocs[field.Name])
		}
		record.Properties.add(field.Key, property)
		// A field of an embedded struct is left out of an answer if a pointer on the way is nil. A field
		// that leads back to its own type is always there, but tools take a required one for an endless value.
		if way == written && len(field.Index) == 1 && s.cycles == cycles || way == read && ownFields != nil && ownFields[field.Index[0]].Required() {
			record.Required = append(record.Required, field.Key)
		}
	}
	return record
}
