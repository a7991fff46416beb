package serve

import (
	"cmp"
	"go/constant"
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/runtime/record"
)

// A field describes one input of the page's form: a parameter of a rule, or a part of a parameter.
type field struct {
	Name string `json:"name"` // as rules write it
	Key  string `json:"key"`  // in JSON
	// "record", "list", "choice", a value of plainKinds, or "json" for a value that is typed in as
	// JSON
	Kind     string `json:"kind"`
	Optional bool   `json:"optional"`
	// for the kind "choice", the allowed values; for other kinds, suggestions
	Choices []string `json:"choices"`
	// the fields of a record, or a single field that describes the elements of a list
	Fields []field `json:"fields"`
}

var plainKinds = map[ir.Kind]string{
	ir.KindBool: "bool", ir.KindString: "text", ir.KindSigned: "whole", ir.KindUnsigned: "whole", ir.KindDecimal: "number",
	ir.KindFloat: "number", ir.KindDuration: "duration", ir.KindTime: "time", ir.KindDate: "date",
}

// maxFields limits the size of a form, which nested types can make grow exponentially. Parts beyond
// the limit are typed in as JSON.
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
	case ir.HasMethod(t, "UnmarshalText"):
		f.Kind, f.Optional = "text", true
	case ir.HasMethod(t, "UnmarshalJSON") && ir.RecordFields(t) == nil:
	case kind == ir.KindStruct:
		f.Kind = "record"
		for _, m := range membersOf(s.home, t) {
			f.Fields = append(f.Fields, s.field(m.name, m.key, m.Type()))
		}
	case kind == ir.KindSlice || kind == ir.KindArray:
		f.Kind, f.Fields = "list", []field{s.field("", "", ir.Elem(t))}
	}
	return f
}

// variablesFor returns the names of the package's Go variables that can be passed as a t, if t is a
// Go service, which a form cannot fill in.
func (s *shaper) variablesFor(t types.Type) (names []string) {
	if !ir.IsGoService(t) {
		return nil
	}
	for _, name := range s.home.Scope().Names() {
		if v, ok := s.home.Scope().Lookup(name).(*types.Var); ok && (types.AssignableTo(v.Type(), t) || types.AssignableTo(types.NewPointer(v.Type()), t)) {
			names = append(names, name)
		}
	}
	return names
}

// inside returns the type that a pointer or a sql.Null… holds, or nil if t is neither.
func inside(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	} else if value := ir.NullValue(t); value != nil {
		return value.Type()
	}
	return nil
}

// A member is a field of a struct that rules can name.
type member struct {
	*types.Var
	name, key string // in rules, and in JSON
}

// membersOf lists the members of the struct type t, with the fields of an embedded struct in its place.
func membersOf(home *types.Package, t types.Type) (members []member) {
	for _, f := range ir.InputFields(t) {
		// A field with no key, below an embedded struct that has one, is asked for as a part of that struct.
		if !f.Embedded && canName(home, t, f) && (f.Key != "" || len(f.Index) == 1) {
			members = append(members, member{ir.FieldAt(t, f.Index), f.Name, cmp.Or(f.Key, f.Name)})
		}
	}
	return members
}

// canName reports whether rules in package home can name the field f of the struct type t.
func canName(home *types.Package, t types.Type, f record.Field) bool {
	return f.Name != "" && ir.CanName(home, ir.FieldAt(t, f.Index))
}
