package serve

import (
	"cmp"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/ir"
)

// A field is a parameter or a part of one, as a form asks for it.
type field struct {
	Name     string   `json:"name"` // as rules write it
	Key      string   `json:"key"`  // in JSON
	Kind     string   `json:"kind"` // "record", "list", "choice", "json" for what has no form, or one of plainKinds
	Optional bool     `json:"optional"`
	Choices  []string `json:"choices"` // all that a choice may be; suggestions for the others
	Fields   []field  `json:"fields"`  // of a record, or the one element of a list
}

var plainKinds = map[ir.Kind]string{
	ir.KindBool: "bool", ir.KindString: "text", ir.KindSigned: "whole", ir.KindUnsigned: "whole", ir.KindDecimal: "number",
	ir.KindFloat: "number", ir.KindDuration: "duration", ir.KindTime: "time", ir.KindDate: "date",
}

// maxFields bounds a form, since types may hold each other many times over. The rest is asked for as JSON.
const maxFields = 1000

type shaper struct {
	home  *types.Package
	outer []types.Type
	count int
}

func fieldsFor(home *types.Package, params []*ir.Var) (fields []field) {
	for _, param := range params {
		s := shaper{home: home}
		fields = append(fields, s.field(param.Name, param.Name, param.Type))
	}
	return fields
}

func (s *shaper) field(name, key string, t types.Type) field {
	s.count++
	f := field{Name: name, Key: key, Kind: "json"}
	f.Choices = s.variablesFor(t)
	if f.Choices != nil {
		f.Kind, f.Optional = "choice", true
		return f
	}
	if s.count > maxFields || slices.ContainsFunc(s.outer, func(outer types.Type) bool { return types.Identical(outer, t) }) {
		return f
	}
	s.outer = append(s.outer, t)
	defer func() { s.outer = s.outer[:len(s.outer)-1] }()
	switch kind := ir.KindOf(t); {
	case inside(t) != nil:
		f = s.field(name, key, inside(t))
		f.Optional = true
	case ir.ForeignOf(t) != nil:
		f.Kind = "number"
	case plainKinds[kind] != "":
		f.Kind = plainKinds[kind]
		constants := ir.TextConstants(t)
		if ir.EnumValues(t) != nil {
			f.Kind, constants = "choice", ir.EnumValues(t)
		} else if kind.IsInteger() {
			constants = ir.NamedConstants(s.home, t)
		}
		for _, c := range constants {
			if kind == ir.KindString {
				f.Choices = append(f.Choices, constant.StringVal(c.Val()))
			} else {
				f.Choices = append(f.Choices, c.Name())
			}
		}
	case hasMethod(t, "UnmarshalText"):
		f.Kind, f.Optional = "text", true
	case hasMethod(t, "UnmarshalJSON") && ir.RecordFields(t) == nil:
	case kind == ir.KindStruct:
		f.Kind = "record"
		for _, m := range membersOf(s.home, t) {
			f.Fields = append(f.Fields, s.field(m.name, m.key, m.Type()))
		}
	case kind == ir.KindSlice || kind == ir.KindArray:
		f.Kind, f.Fields = "list", []field{s.field("", "", elementOf(t))}
	}
	return f
}

// variablesFor names the Go variables that can stand for a service, which no form can fill in.
func (s *shaper) variablesFor(t types.Type) (names []string) {
	switch u := t.Underlying().(type) {
	case *types.Signature:
	case *types.Interface:
		if u.Empty() {
			return nil
		}
	case *types.Pointer:
		if ir.KindOf(u.Elem()) != ir.KindStruct || ir.ForeignOf(t) != nil || slices.ContainsFunc(membersOf(s.home, u.Elem()), member.Exported) {
			return nil
		}
	default:
		return nil
	}
	for _, name := range s.home.Scope().Names() {
		if v, ok := s.home.Scope().Lookup(name).(*types.Var); ok && (types.AssignableTo(v.Type(), t) || types.AssignableTo(types.NewPointer(v.Type()), t)) {
			names = append(names, name)
		}
	}
	return names
}

// inside returns the type of the value of a t that may be missing, and otherwise nil.
func inside(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	} else if value := ir.NullValue(t); value != nil {
		return value.Type()
	}
	return nil
}

func elementOf(t types.Type) types.Type {
	return t.Underlying().(interface{ Elem() types.Type }).Elem()
}

func hasMethod(t types.Type, name string) bool {
	return types.NewMethodSet(types.NewPointer(t)).Lookup(nil, name) != nil
}

// A member is a field of a struct that rules can name.
type member struct {
	*types.Var
	name, key string
}

// membersOf lists them, with those of an embedded struct in its place.
func membersOf(home *types.Package, t types.Type) (members []member) {
	var add func(holder types.Type, depth int)
	add = func(holder types.Type, depth int) {
		fields := holder.Underlying().(*types.Struct)
		for i := range fields.NumFields() {
			v, tag := fields.Field(i), reflect.StructTag(fields.Tag(i))
			name := cmp.Or(tag.Get("rulegen"), v.Name())
			key, _, _ := strings.Cut(tag.Get("json"), ",")
			if key == "-" {
				key = ""
			}
			found, index, _ := types.LookupFieldOrMethod(t, true, home, v.Name())
			visible := found == v && len(index) == depth
			if embedded := cmp.Or(inside(v.Type()), v.Type()); v.Embedded() && key == "" && ir.KindOf(embedded) == ir.KindStruct && (visible || !v.Exported() && v.Pkg() != home && depth < 4) {
				add(embedded, depth+1)
			} else if visible {
				members = append(members, member{v, name, cmp.Or(key, name)})
			}
		}
	}
	add(t, 1)
	return members
}
